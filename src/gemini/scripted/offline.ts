import { applyEdits, modify } from 'jsonc-parser';

/** Naming a model keeps Gemini CLI from asking another one which to use. */
export const MODEL_ARGUMENTS = ['-m', 'gemini-2.5-flash'];

/** The variables that send Gemini CLI to the scripted model at `url`. */
export function offlineVariables(url: string): Record<string, string> {
  return {
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'scripted-model-key',
    GEMINI_TELEMETRY_ENABLED: 'false',
    METADATA_SERVER_DETECTION: 'none',
    // Otherwise it starts twice, only to raise its heap limit.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
}

const OFFLINE_SETTINGS = {
  'security.auth.selectedType': 'gemini-api-key',
  'privacy.usageStatisticsEnabled': false,
  'telemetry.enabled': false,
  'general.enableAutoUpdate': false,
  'general.enableAutoUpdateNotification': false,
  // It would download ripgrep.
  'tools.useRipgrep': false,
};

/** The text of user settings, with all that would reach the network switched off. */
export function offlineSettings(text = '{}'): string {
  return Object.entries(OFFLINE_SETTINGS).reduce(
    (edited, [key, value]) => applyEdits(edited, modify(edited, key.split('.'), value, {})),
    text,
  );
}

import { expandVariables, isLauncher } from '../../catalog/gemini-settings.ts';
import { commandsIn } from '../../hosts/adopt.ts';
import { COMMAND_KEYS, type CommandKey, launcherKeys } from '../../hosts/native.ts';
import { type Scope, settingsOf } from '../../hosts/scope.ts';
import { GEMINI } from '../../hosts/table.ts';
import { type Finding, fault, note } from '../finding.ts';
import { reconnect, type Site, scopesOf, userFlag } from '../site.ts';

/** One of the two commands, as the host would use it. */
export interface HostCommand {
  /** With its variables expanded. */
  text: string;
  isLauncher: boolean;
  scope: Scope;
  file: string;
  cwd: string;
}

/** The project's setting overrides the user's, key by key. */
export function commandFor(key: CommandKey, site: Site): HostCommand | undefined {
  for (const scope of scopesOf(site)) {
    const settings = settingsOf(new Map(), GEMINI, scope);
    const written = settings.get('tools', key);
    if (typeof written !== 'string') continue;
    if (written.trim() === '') return undefined;
    const cwd = site.root ?? process.cwd();
    return {
      text: expandVariables(written),
      isLauncher: isLauncher(written),
      scope,
      file: settings.file,
      cwd,
    };
  }
  return undefined;
}

export function checkKeys(site: Site): Finding[] {
  return scopesOf(site).flatMap((scope) => [...flatKeys(scope, site), ...loneKey(scope, site)]);
}

function flatKeys(scope: Scope, site: Site): Finding[] {
  const settings = settingsOf(new Map(), GEMINI, scope);
  const { file } = settings;
  const flat = Object.keys(commandsIn(settings, 'flat')).length;
  if (flat === 0) return [];
  const message = 'toolDiscoveryCommand and toolCallCommand are no longer read.';
  if (flat === 1 || Object.keys(commandsIn(settings, 'nested')).length > 0) {
    return [note('flat-keys', message, 'Remove them, or move them into "tools".', { file })];
  }
  const fix = `Run dogu init${userFlag(scope)}, which adopts them.`;
  // In a project, the catalog offers the user's hand-written tools whichever keys they are under.
  const report = scope.root === undefined && site.catalog.project.folder ? note : fault;
  return [report('flat-keys', message, fix, { file })];
}

function loneKey(scope: Scope, site: Site): Finding[] {
  const settings = settingsOf(new Map(), GEMINI, scope);
  const { file } = settings;
  const set = COMMAND_KEYS.filter((key) => settings.get('tools', key));
  const ours = launcherKeys(settings);
  const [lacking] = COMMAND_KEYS.filter((key) => !set.includes(key));
  if (set.length === 1) {
    const message = `tools.${set[0]} is set, but tools.${lacking} is not.`;
    if (ours.length === 0) return [fault('one-key', message, 'Set both in one file.', { file })];
    const fix = `Run dogu connect gemini${userFlag(scope)}.`;
    return [fault('one-key', message, fix, { file, mend: reconnect(GEMINI, scope, site) })];
  }
  if (ours.length !== 1) return [];
  const fix = `Remove the other command, then run dogu connect gemini${userFlag(scope)}.`;
  return [fault('one-key', `Only tools.${ours[0]} points at dogu's launcher.`, fix, { file })];
}

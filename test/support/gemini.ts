import { rmSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import type { Call, Turn } from '../../src/gemini/scripted/model.ts';
import { offlineSettings } from '../../src/gemini/scripted/offline.ts';
import { runSession } from '../../src/gemini/scripted/session.ts';
import { geminiBin, type Workspace } from './workspace.ts';

const SETTINGS = '~/.gemini/settings.json';

type Options = {
  args?: string[];
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** `false` leaves approval to the settings and policies. */
  yolo?: boolean;
  /** `false` leaves the folder's trust to the settings. */
  trusted?: boolean;
};

/**
 * Runs the real Gemini CLI in a workspace, with a scripted model that plays `turns`:
 *
 *     const { offered, responses } = await gemini(ws, [discovered('say_hello', { name: '길동' })]);
 *     JSON.parse(responses[0].output);
 */
export function gemini(ws: Workspace, turns: Turn[] = [], options: Options = {}) {
  const { args = [], env, cwd = '.', yolo = true, trusted = true } = options;
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  return offline(ws, () =>
    runSession(turns, {
      bin: geminiBin,
      args: [...(yolo ? ['--yolo'] : []), ...args],
      cwd: ws.path(cwd),
      env: { ...ws.env, ...(trusted && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }), ...env },
      signal: stop.signal,
    }),
  );
}

/** Runs a command that needs no model, such as `gemini skills list`. */
export function geminiCommand(ws: Workspace, args: string[], { env, cwd }: Options = {}) {
  const variables = {
    GEMINI_API_KEY: 'unused',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    METADATA_SERVER_DETECTION: 'none',
  };
  return offline(ws, () => ws.exec('gemini', args, { cwd, env: { ...variables, ...env } }));
}

/** A call of a tool that the discovery command offers. */
export function discovered(name: string, args: Call['args'] = {}): Call {
  return { name: `discovered_tool_${name}`, args };
}

/** Adds the offline settings to the user's for the time of `run`. One at a time in a workspace. */
async function offline<T>(ws: Workspace, run: () => Promise<T>): Promise<T> {
  const before = ws.exists(SETTINGS) ? ws.read(SETTINGS) : undefined;
  const merged = offlineSettings(before);
  ws.write({ [SETTINGS]: merged });
  try {
    return await run();
  } finally {
    // What the CLI itself wrote there has to stay.
    if (ws.exists(SETTINGS) && ws.read(SETTINGS) === merged) {
      if (before === undefined) rmSync(ws.path(SETTINGS));
      else ws.write({ [SETTINGS]: before });
    }
  }
}

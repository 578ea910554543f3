import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { isLauncher } from '../catalog/gemini-settings.ts';
import { LAUNCHER, launcherText } from '../gemini/launcher.ts';
import type { Scope } from './scope.ts';
import { type Draft, read } from './settings/draft.ts';
import type { Settings } from './settings/settings.ts';

export const COMMAND_KEYS = ['discoveryCommand', 'callCommand'] as const;
export type CommandKey = (typeof COMMAND_KEYS)[number];

/** Writes the launcher and points Gemini CLI's two settings at it. */
export function addNative(draft: Draft, settings: Settings, scope: Scope): void {
  writeLauncher(draft, scope);
  const commands = launcherCommands(scope);
  for (const key of COMMAND_KEYS) settings.set(['tools', key], commands[key]);
}

export function removeNative(settings: Settings): void {
  for (const key of launcherKeys(settings).reverse()) settings.remove(['tools', key]);
}

/** Those of the two settings that point at a launcher. */
export function launcherKeys(settings: Settings): CommandKey[] {
  return COMMAND_KEYS.filter((key) => {
    const command = settings.get('tools', key);
    return typeof command === 'string' && isLauncher(command);
  });
}

export function writeLauncher(draft: Draft, { root, folder }: Scope): void {
  const file = join(folder, LAUNCHER);
  const text = launcherText(root === undefined ? 'user' : 'project');
  draft.set(file, { text, mode: isExecutable(file) ? undefined : 0o755 });
  if (root === undefined) return;

  // With `core.autocrlf`, a clone would get a first line that no system can start.
  const attributes = join(folder, '.gitattributes');
  const rule = `/${LAUNCHER} text eol=lf`;
  const present = read(draft, attributes) ?? '';
  if (!present.includes(rule)) {
    draft.set(attributes, { text: `${present.replace(/[^\n]$/, '$&\n')}${rule}\n` });
  }
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The host expands variables in both, and then splits the discovery command alone into words. */
function launcherCommands({ root, folder }: Scope): Record<CommandKey, string> {
  if (root !== undefined) {
    return { discoveryCommand: `.dogu/${LAUNCHER}`, callCommand: `.dogu/${LAUNCHER}` };
  }
  const file = join(folder, LAUNCHER);
  const home = join(homedir(), sep);
  const [start, rest] = file.startsWith(home) ? ['$HOME/', file.slice(home.length)] : ['', file];
  const quoted = `"${start}${rest.replace(/["\\$]/g, '\\$&')}"`;
  return { discoveryCommand: quoted, callCommand: start + rest };
}

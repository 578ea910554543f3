import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isObject, type JsonObject } from '../tool/schema.ts';
import type { Scope } from './scope.ts';
import { FileError } from './settings/file-error.ts';
import type { Settings } from './settings/settings.ts';
import type { Host } from './table.ts';

/** The name by which hosts know the server. */
export const SERVER = 'dogu';

/** Adds the entry, or brings it up to date. What the user has added to it stays. */
export function addEntry(settings: Settings, host: Host, scope: Scope, variables: string[]): void {
  const path = [host.servers, SERVER];
  const wanted = host.entry(serveCommand(scope), variables);
  if (settings.get(...path) === undefined) return settings.set(path, wanted);
  const present = entryIn(settings, host);
  if (!present) {
    throw new FileError(settings.file, `Another server is named "${SERVER}". Rename it first.`);
  }
  // A full path is how users help a host that starts without their PATH.
  const standard = ['dogu', 'npx'].includes(wordsOf(present)[0] ?? '');
  for (const [key, value] of Object.entries(wanted)) {
    if (key === 'command' || key === 'args') {
      if (standard) settings.set([...path, key], value);
    } else if (present[key] === undefined) {
      settings.set([...path, key], value);
    } else if (Array.isArray(value)) {
      settings.add([...path, key], variables);
    } else if (isObject(value)) {
      for (const [name, reference] of Object.entries(value)) {
        settings.set([...path, key, name], settings.get(...path, key, name) ?? reference);
      }
    }
  }
}

export function removeEntry(settings: Settings, host: Host): void {
  if (entryIn(settings, host)) settings.remove([host.servers, SERVER]);
}

/** The entry of that name, if it runs dogu's server. */
export function entryIn(settings: Settings, host: Host): JsonObject | undefined {
  const entry = settings.get(host.servers, SERVER);
  return isObject(entry) && /dogu.* serve\b/.test(wordsOf(entry).join(' ')) ? entry : undefined;
}

export function wordsOf(entry: JsonObject): string[] {
  return [entry.command, entry.args].flat().filter((word) => typeof word === 'string');
}

function serveCommand({ root }: Scope): string[] {
  if (root === undefined) return ['dogu', 'serve', '--user'];
  // With these flags, npx finds the install from any sub-folder and never asks a registry.
  return hasOwnInstall(root) ? ['npx', '--offline', '--no', 'dogu', 'serve'] : ['dogu', 'serve'];
}

function hasOwnInstall(folder: string): boolean {
  if (existsSync(join(folder, 'node_modules/.bin/dogu'))) return true;
  return folder !== dirname(folder) && hasOwnInstall(dirname(folder));
}

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { doguHome, findProject } from '../catalog/project.ts';
import { UserError } from '../tool/problem.ts';
import type { Draft } from './settings/draft.ts';
import { openSettings, type Settings } from './settings/settings.ts';
import type { Host } from './table.ts';

/** Whose settings are meant: a project's, or the user's own. */
export interface Scope {
  /** Absent for the user's. */
  root: string | undefined;
  /** The project's `.dogu/`, or the user's. */
  folder: string;
}

export function scopeOf(root: string | undefined): Scope {
  return { root, folder: root === undefined ? doguHome() : join(root, '.dogu') };
}

export function projectRoot(): string {
  const { root, folder } = findProject();
  if (folder !== undefined) return root;
  throw new UserError('There is no .dogu/ here or above. Run dogu init in the project first.');
}

export function settingsFile(host: Host, { root }: Scope): string {
  const names = root === undefined ? host.user() : host.project;
  const files = names.map((name) => resolve(root ?? '', name));
  return files.reduce((chosen, file) => (existsSync(file) && !existsSync(chosen) ? file : chosen));
}

export function settingsOf(draft: Draft, host: Host, scope: Scope): Settings {
  return openSettings(draft, settingsFile(host, scope), host.syntax);
}

export function configOf(draft: Draft, scope: Scope): Settings {
  return openSettings(draft, join(scope.folder, 'config.json'), 'lenient');
}

import { join } from 'node:path';
import { readText } from '../tool/text.ts';

/** The launcher's name in `.dogu/`. It is short, since the host repeats it for every tool. */
export const LAUNCHER = 'gemini';

export type Scope = 'project' | 'user';

export function launcherText(scope: Scope): string {
  const template = readText(join(import.meta.dirname, '../templates/launcher.sh'));
  return template.replace('scope=project', `scope=${scope}`);
}

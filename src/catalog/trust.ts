import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfAny } from '../tool/text.ts';

/** One project root a line, as a JSON string. Appending keeps two `init`s from losing a line. */
const TRUSTED = 'trusted-projects';

/** Whether this user has run `dogu init` in the project. `root` has its links resolved. */
export function isTrusted(home: string, root: string): boolean {
  const lines = readTextIfAny(join(home, TRUSTED))?.split(/\r?\n/) ?? [];
  return lines.includes(JSON.stringify(root));
}

export function trust(home: string, root: string): void {
  if (isTrusted(home, root)) return;
  mkdirSync(home, { recursive: true });
  appendFileSync(join(home, TRUSTED), `${JSON.stringify(root)}\n`, { mode: 0o600 });
}

import { delimiter, resolve } from 'node:path';
import { statIfAny } from '../../tool/stamp.ts';
import type { Variables } from '../environment.ts';

/** The file that running `program` in `cwd` would start. */
export function which(program: string, env: Variables, cwd: string): string | undefined {
  const windows = process.platform === 'win32';
  const folders = /[\\/]/.test(program) ? ['.'] : (env.PATH ?? env.Path ?? '').split(delimiter);
  const endings = windows ? [...(env.PATHEXT ?? '.EXE;.CMD').split(';'), ''] : [''];
  for (const folder of folders.filter(Boolean)) {
    for (const ending of endings) {
      const file = resolve(cwd, folder, program + ending);
      const stats = statIfAny(file);
      if (stats?.isFile() && (windows || stats.mode & 0o111)) return file;
    }
  }
  return undefined;
}

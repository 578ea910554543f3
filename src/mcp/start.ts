import { join } from 'node:path';
import { requireCompiled } from '../tool/code-cache.ts';

/** Starts the stdio server from its own bundle, which the build makes of main.ts. */
export function start(user: boolean): Promise<void> {
  const bundle = requireCompiled(join(import.meta.dirname, 'serve.cjs'));
  return (bundle as typeof import('./main.ts')).main(user);
}

import { dirname, join, resolve } from 'node:path';
import { discover } from './discover.ts';

/**
 * `dogu gemini list|call SCOPE LAUNCHER HOST_PID [NAME]`, which only the launcher runs. Launchers
 * are committed in users' projects, so these words must keep their meaning.
 */
export async function main(words: string[]): Promise<void> {
  const [action, scope, launcher = '', host, name = ''] = words;
  const user = scope === 'user';
  const folder = dirname(resolve(launcher));
  // The host may pass no variable of ours, but the user's launcher lies in the folder that it names.
  if (user) process.env.DOGU_HOME = folder;
  const start = user ? { user, inherit: false } : { cwd: dirname(folder) };

  if (action === 'list') return discover({ start, launcher, host: Number(host) });
  const { requireCompiled } = await import('../tool/code-cache.ts');
  const bundle = requireCompiled(join(import.meta.dirname, 'call.cjs'));
  await (bundle as typeof import('./call-once.ts')).callOnce(start, name, Number(host));
}

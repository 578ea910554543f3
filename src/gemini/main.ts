import { dirname, resolve } from 'node:path';
import { openCatalog } from '../catalog/open.ts';

/**
 * `dogu gemini list|call SCOPE LAUNCHER HOST_PID [NAME]`, which only the launcher runs. Launchers
 * are committed in users' projects, so these words must keep their meaning.
 */
export async function main([
  action,
  scope,
  launcher = '',
  host,
  name = '',
]: string[]): Promise<void> {
  const user = scope === 'user';
  const folder = dirname(resolve(launcher));
  // The host may pass no variable of ours, but the user's launcher lies in the folder that it names.
  if (user) process.env.DOGU_HOME = folder;
  const start = user ? { user, inherit: false } : { cwd: dirname(folder) };
  const catalog = openCatalog(start);

  if (action === 'list') {
    const { discover } = await import('./discover.ts');
    await discover(catalog, { start, launcher, host: Number(host) });
  } else {
    const { callOnce } = await import('./call-once.ts');
    await callOnce(catalog, name, Number(host));
  }
}

import { once } from 'node:events';
import { basename, join, sep } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { watch } from 'chokidar';
import type { Project } from '../../tool/catalog.ts';
import { messageOf } from '../../tool/problem.ts';
import { mark, printAside } from '../style.ts';

/** File events come late and in bursts. */
const SETTLE_MS = 100;
const NO_SOURCES = /^(\.(?!dogu$).*|node_modules|__pycache__|venv|target|vendor)$/;
/** What a tool may import or be set up by. */
const SOURCE = /(\.([cm]?[jt]sx?|py|sh|bash|rb|pl|pm|php|ps1|json|toml)|^\.env)$/;

/** Does `run` now, and again after each change to a tool or the project's code, until `signal`. */
export async function watchAndRun(
  { root, folder, home, cache }: Project,
  { run, onIdle, signal }: { run: () => Promise<void>; onIdle: () => void; signal: AbortSignal },
): Promise<void> {
  const toolFolders = [home, ...(folder ? [folder] : [])].map((base) => join(base, 'tools'));
  const inTools = (path: string): boolean => toolFolders.some((top) => path.startsWith(top + sep));
  const watcher = watch([join(home, 'tools'), ...(folder ? [root] : [])], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored(path, stats) {
      if (!stats || path === root) return false;
      if (stats.isDirectory()) return path === cache || NO_SOURCES.test(basename(path));
      return !(SOURCE.test(basename(path)) || isCode(path));
    },
  });
  // Not the data that a tool keeps beside itself, nor an editor's swap file.
  const isCode = (path: string): boolean =>
    inTools(path) && !/^\.|~$|\.(log|txt|csv|db|sqlite3?|tmp)(-\w+)?$/.test(basename(path));

  let running = false;
  let changed = true;
  let wake = (): void => {};
  watcher.on('error', (error) => printAside(`${mark.note} ${messageOf(error)}`));
  watcher.on('all', (event, path) => {
    // What the examples themselves write must not start them again.
    const theirs = running && (!inTools(path) || path.endsWith('.json'));
    if (theirs || event === 'addDir' || event === 'unlinkDir') return;
    changed = true;
    wake();
  });
  signal.addEventListener('abort', () => wake());
  await once(watcher, 'ready');

  while (!signal.aborted) {
    if (changed) {
      changed = false;
      running = true;
      await run();
      await setTimeout(SETTLE_MS);
      running = false;
    } else {
      onIdle();
      await new Promise<void>((resolve) => (wake = resolve));
      await setTimeout(SETTLE_MS);
    }
  }
  await watcher.close();
}

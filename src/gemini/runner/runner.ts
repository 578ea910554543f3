import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { createCaller } from '../../call/caller.ts';
import { contains } from '../../call/confine.ts';
import { isAlive } from '../../call/process/alive.ts';
import { guardFolder } from '../../call/process/guard.ts';
import { type Options, openCatalog } from '../../catalog/open.ts';
import { findProject, folderId } from '../../catalog/project.ts';
import { openSlots, type Request } from './slots.ts';

/** What discovery knows of the host. A call that comes with anything else is declined. */
export interface Origin {
  start: Options;
  host: number;
  launcher: string;
  /** The launcher's `export -p`. */
  exports: string;
  /** The variables that the host took from `.env`. */
  copies: string[];
}

const WATCH_MS = 200;

/**
 * Serves one host's calls from warm workers, until that host ends. The other half is `relay` in
 * the launcher. It lives in /tmp itself, whatever TMPDIR says: the host's sandbox hides just that.
 */
export async function startRunner(origin: Origin): Promise<void> {
  const catalog = openCatalog(origin.start);
  if (!(await catalog.config()).runner) return;
  const { root } = catalog.project;
  // Inside the sandbox the launcher's parent is process 1, and nothing outlives the launcher.
  if (origin.host <= 1 || contains(root, realpathSync('/tmp'))) return;
  const folder = makeFolder(origin.host);
  if (!folder) return;
  guardFolder(folder);

  const caller = createCaller(catalog, 'gemini', origin.copies);
  const slots = openSlots(folder, {
    async accepts({ exports, launcher }: Request) {
      if (exports !== origin.exports || launcher !== origin.launcher) return false;
      // `dogu init` may have made the folder a project since.
      if (origin.start.user && findProject(origin.start).folder !== catalog.project.folder)
        return false;
      return (await catalog.config()).runner;
    },
    call: (name, input, signal) => caller.call(name, input, { signal }),
  });
  // Launchers find the runner by this link, so it comes last.
  const link = join(folder, 'project');
  symlinkSync(process.cwd(), link);

  const end = (): void => void caller.close().then(() => process.exit());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end);
  setInterval(() => {
    const busy = slots.tidy();
    if (!isAlive(origin.host) || (!busy && !folderId(link))) end();
  }, WATCH_MS);
}

/** Makes the runner's private folder, and tells an earlier runner of the same project to go. */
function makeFolder(host: number): string | undefined {
  const parent = `/tmp/dogu-${host}`;
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const stats = lstatSync(parent);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & 0o077)
    return undefined;
  for (const name of readdirSync(parent)) {
    const link = join(parent, name, 'project');
    if (folderId(link) === folderId('.')) rmSync(link, { force: true });
  }
  // The 1 is the protocol's version: a launcher never meets a runner that speaks another.
  return mkdtempSync(join(parent, '1-'));
}

import { closeSync, lstatSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Options } from '../catalog/open.ts';
import { findProject } from '../catalog/project.ts';
import { openStore } from '../catalog/store.ts';
import type { Project } from '../tool/catalog.ts';
import { dotenvText } from '../tool/dotenv.ts';
import { type Stamps, takeStamps, unchanged } from '../tool/stamp.ts';
import type { Origin } from './runner/runner.ts';

interface Memo {
  /** What else the list depends on. */
  key: string;
  stamps: Stamps;
  json: string;
}

/** Prints the tool list, lets the host go on, and stays on as its runner. */
export async function discover(origin: Omit<Origin, 'exports' | 'copies'>): Promise<void> {
  const project = findProject(origin.start);
  const dotenv = dotenvText(project);
  const json = await toolList(origin.start, project);
  writeFileSync(1, json);
  closeSync(1);
  // Takes descriptor 1, so that no pipe of a tool's does.
  openSync('/dev/null', 'w');

  if (json === '[]') return;
  const { noteCopies } = await import('./env-copies.ts');
  const copies = await noteCopies(project, origin.host, dotenv);
  const { startRunner } = await import('./runner/runner.ts');
  await startRunner({ ...origin, copies, exports: readFileSync(0, 'latin1') });
}

/** The host waits for this at every start, so an unchanged list is given without the catalog. */
async function toolList(start: Options, project: Project): Promise<string> {
  const store = openStore(project);
  const key = JSON.stringify([project, start, process.env.HOME, process.env.GEMINI_CLI_HOME]);
  const memo = store.read<Memo>('gemini');
  if (memo?.key === key && unchanged(memo.stamps)) return memo.json;

  const readAt = Date.now();
  const { listForGemini } = await import('./list.ts');
  const { json, sources } = await listForGemini(start);
  if (sources) store.write('gemini', { key, stamps: takeStamps(fewest(sources), readAt), json });
  return json;
}

/** A folder changes when a file appears in it, so an absent file there needs no stamp. */
function fewest(paths: string[]): string[] {
  const all = new Set(paths);
  return paths.filter(
    (path) => !all.has(dirname(path)) || lstatSync(path, { throwIfNoEntry: false }),
  );
}

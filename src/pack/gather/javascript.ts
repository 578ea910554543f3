import { realpathSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { readTsconfig, type Tsconfig } from '../../declare/typescript/tsconfig.ts';
import type { Tool } from '../../tool/tool.ts';
import { textFile } from '../files.ts';
import { BUILT } from '../manifest.ts';
import { licenceNotices, type Package, packageOf } from '../packages.ts';
import type { Cargo, Source } from './cargo.ts';
import type { Job } from './modules.ts';
import { takeWholePackages } from './whole-packages.ts';

/** A plain script for Node is built too, so that its packages come along. */
export function isBuilt({ program }: Tool): boolean {
  if (program.kind !== 'script') return program.kind.startsWith('node-');
  return program.interpreter.length === 1 && basename(program.interpreter[0] ?? '') === 'node';
}

/** Adds the tools' built modules, and gives the user's files that went into them. */
export async function gatherJavaScript(tools: Tool[], cargo: Cargo): Promise<Source[]> {
  if (tools.length === 0) return [];
  const { buildModules, resistsBundling } = await import('./modules.ts');
  const jobs = jobsFor(tools);
  const buildAll = async (whole: Map<Package, string>) =>
    (await Promise.all(jobs.map((job) => buildModules(job, cargo, whole)))).flat();
  let chunks = await buildAll(new Map());
  const resisting = chunks
    .flatMap((chunk) => Object.entries(chunk.modules))
    .flatMap(([id, { code }]) => (packageOf(id) && resistsBundling(code ?? '') ? id : []))
    .sort()
    .flatMap((id) => packageOf(id) ?? []);
  if (resisting.length > 0) chunks = await buildAll(takeWholePackages(resisting, cargo));

  const modules = new Set(jobs.flatMap((job) => Object.values(job.entries)));
  for (const { fileName, code, moduleIds } of chunks) {
    const ids = moduleIds.filter((id) => isAbsolute(id));
    const origin = ids.findLast((id) => !packageOf(id)) ?? ids[0];
    cargo.files.set(`${BUILT}/${fileName}`, textFile(code, origin));
    for (const id of ids) modules.add(id);
  }
  const notices = licenceNotices(modules);
  if (notices) cargo.files.set(`${BUILT}/LICENSES.txt`, textFile(notices));
  const own = [...modules].filter((file) => !packageOf(file)).sort();
  return own.map((file) => ({ file, place: cargo.placeOf(file) }));
}

/** One build for each tsconfig.json, so that tools share their helpers and packages. */
function jobsFor(tools: Tool[]): Job[] {
  const jobs = new Map<string | undefined, Job>();
  const read = new Map<string, Tsconfig>();
  for (const { name, file, program } of tools) {
    const tsconfig = readTsconfig(file, read).file;
    const prefix = `_${jobs.size === 0 ? '' : `${jobs.size}-`}`;
    const job: Job = jobs.get(tsconfig) ?? { entries: {}, scripts: new Set(), tsconfig, prefix };
    jobs.set(tsconfig, job);
    const real = realpathSync.native(file);
    job.entries[name] = real;
    if (program.kind !== 'node-function') job.scripts.add(real);
  }
  return [...jobs.values()];
}

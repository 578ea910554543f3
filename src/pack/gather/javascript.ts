import { realpathSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { readTsconfig, type Tsconfig } from '../../declare/typescript/tsconfig.ts';
import type { Tool } from '../../tool/tool.ts';
import { filesBelow, textFile } from '../files.ts';
import { BUILT } from '../manifest.ts';
import { licenceNotices, type Package, packageOf } from '../packages.ts';
import { isLitter, isPrivate } from '../private.ts';
import type { Cargo, Source } from './cargo.ts';
import type { Job } from './modules.ts';

/** A plain script for Node is built too, so that its packages come along. */
export function isBuilt({ program }: Tool): boolean {
  if (program.kind !== 'script') return program.kind.startsWith('node-');
  return program.interpreter.length === 1 && basename(program.interpreter[0] ?? '') === 'node';
}

/** Adds the tools' built modules, and gives the user's files that went into them. */
export async function gatherJavaScript(tools: Tool[], cargo: Cargo): Promise<Source[]> {
  if (tools.length === 0) return [];
  const { buildModules, ASKS_PLACE } = await import('./modules.ts');
  const modules = new Set<string>();
  const withFiles = new Set<Package | undefined>();
  for (const job of jobsFor(tools)) {
    for (const chunk of await buildModules(job, cargo)) {
      const ids = chunk.moduleIds.filter((id) => isAbsolute(id));
      const origin = ids.findLast((id) => !packageOf(id)) ?? ids[0];
      cargo.files.set(`${BUILT}/${chunk.fileName}`, textFile(chunk.code, origin));
      for (const id of ids) {
        modules.add(id);
        if (ASKS_PLACE.test(chunk.modules[id]?.code ?? '')) withFiles.add(packageOf(id));
      }
    }
    for (const file of Object.values(job.entries)) modules.add(file);
  }
  for (const one of withFiles) if (one) takePackage(one, cargo);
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

/** A package that asks where it lies reads files of its own, and nothing says which. */
function takePackage({ folder }: Package, cargo: Cargo): void {
  const unneeded = (path: string): boolean =>
    /^\.|\.(map|d\.[cm]?ts)$|^(readme|changelog|history)\b/i.test(basename(path)) ||
    isLitter(path) ||
    isPrivate(path, cargo.project);
  for (const below of filesBelow(folder, unneeded)) {
    const file = join(folder, below);
    cargo.take({ file, place: cargo.placeOf(file) });
  }
}

import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { confine } from '../call/confine.ts';
import { shortPath } from '../cli/style.ts';
import { UserError } from '../tool/problem.ts';
import { statIfAny } from '../tool/stamp.ts';
import { type Files, fingerprint, type PackFile } from './files.ts';
import { MANIFEST, readManifest } from './manifest.ts';

/** A pack as it should be. */
export interface Plan {
  folder: string;
  /** Dogu's own, the manifest included. */
  files: Files;
  /** Files that also hold the author's words, which the plan has kept. */
  shared: Files;
  tools: string[];
  requirements: string;
  withheld: string[];
}

/** The paths in which the folder differs from the plan. */
export function differences({ folder, files, shared }: Plan): string[] {
  const gone = Object.keys(readManifest(folder)?.files ?? {}).filter((path) => !files.has(path));
  const changed = [...files, ...shared].filter(([path, file]) => !holds(join(folder, path), file));
  return [...changed.map(([path]) => path), ...gone];
}

/**
 * Makes the folder match the plan, and gives the paths that changed. It writes nothing if that
 * would lose a file that dogu did not write or, without `force`, an edit to one that it did.
 */
export function writePack(plan: Plan, force = false): string[] {
  const { folder, files, shared } = plan;
  const manifest = readManifest(folder);
  const written = new Map(Object.entries(manifest?.files ?? {}));
  const paths = differences(plan);
  for (const path of paths) {
    const file = join(folder, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!shared.has(path)) refuseDetour(folder, path);
    if (!stats || shared.has(path) || (path === MANIFEST && (manifest || force))) continue;
    if (!stats.isFile() || !written.has(path)) {
      const fault = path === MANIFEST ? 'is damaged. Restore it' : 'is not from dogu. Move it';
      throw new UserError(`${shortPath(file)} ${fault}, or pack to another folder with --out.`);
    }
    if (!force && written.get(path) !== fingerprint(readFileSync(file))) {
      throw new UserError(
        `${shortPath(file)} was edited after it was packed. Make the change in the tool itself, then pass --force to overwrite this copy.`,
      );
    }
  }

  // Removals come first, since a disk may take `A.py` and `a.py` for one file. The manifest comes
  // last, so that a pack that is cut short is still stale.
  for (const path of paths) if (!files.has(path) && !shared.has(path)) remove(folder, path);
  for (const path of paths.toSorted((a, b) => Number(a === MANIFEST) - Number(b === MANIFEST))) {
    const wanted = files.get(path) ?? shared.get(path);
    if (!wanted) continue;
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    if (shared.has(path)) writeFileAtomic.sync(file, wanted.content);
    else writeFileSync(file, wanted.content);
    if (wanted.executable) chmodSync(file, 0o755);
  }
  return paths;
}

function holds(file: string, { content, executable }: PackFile): boolean {
  const stats = statIfAny(file);
  if (!stats?.isFile()) return false;
  if (executable && process.platform !== 'win32' && !(stats.mode & 0o100)) return false;
  const present = readFileSync(file);
  return present.equals(content) || fingerprint(present) === fingerprint(content);
}

/** A link in the pack, or `..` in a manifest, would have dogu write or delete somewhere else. */
function refuseDetour(folder: string, path: string): void {
  const followed = (one: string): string | undefined => {
    const found = confine(one, { root: folder, paths: [one] });
    return 'path' in found ? found.path : undefined;
  };
  const direct = join(followed(folder) ?? '', path);
  if (!path.split(/[\\/]/).includes('..') && followed(join(folder, path)) === direct) return;
  throw new UserError(`${path} in ${shortPath(folder)} leads to another place. Remove the link.`);
}

function remove(folder: string, path: string): void {
  rmSync(join(folder, path), { force: true });
  try {
    for (let up = dirname(path); up !== '.'; up = dirname(up)) rmdirSync(join(folder, up));
  } catch {
    // The first folder that still holds something ends the climb.
  }
}

import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

export interface Bounds {
  root: string;
  /** Further folders from `config.json`. */
  paths: string[];
}

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;

/** A path made absolute with its links followed, or the reason why a tool may not have it. */
export function confine(
  written: string,
  { root, paths }: Bounds,
): { path: string } | { fault: string } {
  if (written.length > LONGEST_PATH) return { fault: 'This is too long for a path.' };
  try {
    const path = follow(under(root, written), MOST_LINKS);
    const inside = (folder: string): boolean => contains(follow(folder, MOST_LINKS), path);
    if (contains(root, path) || paths.some(inside)) return { path };
    return {
      fault: `${written} lies outside the project. Use a path inside ${root}, or have the user add its folder to "paths" in .dogu/config.json.`,
    };
  } catch (error) {
    const { code = 'ELOOP' } = error as NodeJS.ErrnoException;
    return { fault: `${JSON.stringify(written)} is not a usable path (${code}). Send another.` };
  }
}

export function contains(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== '..' && !isAbsolute(below);
}

/** Joins without tidying: `link/..` is the parent of the link's target, which only the disk knows. */
function under(folder: string, path: string): string {
  return isAbsolute(path) ? path : folder + sep + path;
}

/** Like `realpath`, but the end of the path need not exist: a tool may be about to write it. */
function follow(path: string, linksLeft: number): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || path === dirname(path)) throw error;
  }
  const parent = follow(dirname(path), linksLeft);
  const joined = join(parent, basename(path));
  if (!lstatSync(joined, { throwIfNoEntry: false })?.isSymbolicLink()) return joined;
  if (linksLeft === 0) throw new Error('Too many links.');
  return follow(under(parent, readlinkSync(joined)), linksLeft - 1);
}

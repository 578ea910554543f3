import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { unzipSync, type Zippable, zipSync } from 'fflate';
import type { Catalog } from '../../tool/catalog.ts';
import { byPath } from '../files.ts';
import { refuseLeaks } from '../leaks.ts';
import { MANIFEST } from '../manifest.ts';
import { readSkill } from './read.ts';

const UNIX = 3;
const REGULAR_FILE = 0o100000;

/** A skill's folder as a `.skill`. The same files give the same bytes. */
export function zipSkill(folder: string, catalog: Catalog): { bytes: Buffer; withheld: string[] } {
  const { files, withheld } = readSkill(folder, catalog.project);
  refuseLeaks(files, catalog);
  // A zip holds local time, so this is the same in every time zone.
  const mtime = new Date(1980, 0, 2);
  const entries: Zippable = {};
  for (const [path, { content, executable }] of byPath(files)) {
    const attrs = (REGULAR_FILE | (executable ? 0o755 : 0o644)) * 2 ** 16;
    entries[`${basename(folder)}/${path}`] = [content, { mtime, os: UNIX, attrs }];
  }
  return { bytes: Buffer.from(zipSync(entries)), withheld };
}

export function zipOwner(file: string): 'dogu' | 'other' | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const found = unzipSync(readFileSync(file), { filter: ({ name }) => name.endsWith(MANIFEST) });
    return Object.keys(found).length > 0 ? 'dogu' : 'other';
  } catch {
    return 'other';
  }
}

import { realpathSync } from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { contains } from '../../call/confine.ts';
import { scanTools } from '../../catalog/scan.ts';
import { shortPath } from '../../cli/style.ts';
import type { Project } from '../../tool/catalog.ts';
import { UserError } from '../../tool/problem.ts';
import { statIfAny } from '../../tool/stamp.ts';
import { copyOf, type Files } from '../files.ts';
import { SOURCE } from '../manifest.ts';
import { packageOf } from '../packages.ts';
import { refusePrivate } from '../private.ts';

/** What has been gathered for a pack so far. */
export interface Cargo {
  project: Project;
  files: Files;
  /** What cannot come along, and so must be there where the pack is used. */
  needs: Record<Need, Set<string>>;
  /** Files that a tool names, and that stay behind because they may be private. */
  withheld: Set<string>;
  /** The file of every tool, packed or not. */
  toolFiles: Set<unknown>;
  /** A file's path in the pack. Files keep their distances, so relative paths stay true. */
  placeOf(file: string): string;
  /** Copies a file in. Gives `false` if it is there already. */
  take(source: Source): boolean;
}

export type Need = 'programs' | 'python' | 'npm' | 'files';

/** A user's file, and its path in the pack. */
export interface Source {
  file: string;
  place: string;
}

const MOST_BYTES = 100 * 2 ** 20;

export function createCargo(project: Project): Cargo {
  const files: Files = new Map();
  const zones = zonesOf(project);
  let bytes = 0;
  return {
    project,
    files,
    needs: { programs: new Set(), python: new Set(), npm: new Set(), files: new Set() },
    withheld: new Set(),
    toolFiles: new Set(
      [join(project.root, '.dogu'), project.home].flatMap((folder) => [
        ...scanTools(join(folder, 'tools')).entries.values(),
      ]),
    ),
    placeOf(file) {
      const [folder, name] =
        packageZone(file) ?? zones.find(([zone]) => contains(zone, file)) ?? outsideZone(file);
      return posix.join(SOURCE, name, ...relative(folder, file).split(sep));
    },
    take({ file, place }) {
      const rival = files.get(place)?.origin;
      if (rival !== undefined) {
        if (realpathSync(rival) === realpathSync(file)) return false;
        const both = `${shortPath(rival)} and ${shortPath(file)}`;
        throw new UserError(`${both} would both be packed as ${place}. Rename one.`);
      }
      refusePrivate(file, project);
      bytes += statIfAny(file)?.size ?? 0;
      if (bytes > MOST_BYTES) {
        throw new UserError(
          `With ${shortPath(file)}, the pack would pass 100 MiB. Have the tool find large files from its working folder, which is the project's.`,
        );
      }
      files.set(place, copyOf(file));
      return true;
    },
  };
}

/** `file`, placed so that it lies from `anchor` in the pack as it does on disk. */
export function beside(anchor: Source, file: string): Source {
  const steps = relative(dirname(anchor.file), file).split(sep);
  return { file, place: posix.join(anchor.place, '..', ...steps) };
}

type Zone = [folder: string, name: string];

/** `.dogu` loses its dot: a hidden folder escapes review, and would mark the pack as a project. */
function zonesOf({ root, folder = join(root, '.dogu'), home }: Project): Zone[] {
  const zones: Zone[] = [
    [join(folder, 'tools'), 'dogu/tools'],
    [folder, 'dogu'],
    [join(home, 'tools'), 'personal/tools'],
    [home, 'personal'],
    [root, '.'],
  ];
  const real = ([zone, name]: Zone): Zone[] =>
    statIfAny(zone) ? [[realpathSync(zone), name]] : [];
  return [...zones.slice(0, -1), ...zones.flatMap(real)];
}

function packageZone(file: string): Zone | undefined {
  const found = packageOf(file);
  return found && [found.folder, `packages/${found.name}@${found.version ?? '0'}`];
}

/** Only the last folder's name is kept, since the way there belongs to this machine. */
function outsideZone(file: string): Zone {
  let folder = dirname(file);
  while (folder !== dirname(folder) && !statIfAny(join(folder, 'package.json'))) {
    folder = dirname(folder);
  }
  if (folder === dirname(folder)) folder = dirname(file);
  return [folder, `outside/${basename(folder)}`];
}

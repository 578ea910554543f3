import { realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, posix, resolve } from 'node:path';
import { contains } from '../../call/confine.ts';
import { packageName } from '../../catalog/compile/imports.ts';
import { statIfAny } from '../../tool/stamp.ts';
import { readTextIfAny } from '../../tool/text.ts';
import { filesBelow, textFile } from '../files.ts';
import { SOURCE } from '../manifest.ts';
import { ignoredByGit, isLitter, isPrivate } from '../private.ts';
import { beside, type Cargo, type Source } from './cargo.ts';
import { mentionedPaths } from './mentions.ts';
import { pythonImports } from './python.ts';

/** How a file comes to run. */
export interface Start {
  /** The file that the interpreter starts from. */
  entry: Source;
  /** Python: the project's root, if it imports from there. */
  root?: string;
  /** Python: uv installs what it imports. */
  selfInstalling?: boolean;
  /** JavaScript: its imports have been bundled. */
  bundled?: boolean;
}

const JAVASCRIPT = /\.[cm]?[jt]sx?$/i;
const SCRIPT = /\.([cm]?[jt]sx?|py|(ba|z|k)?sh|fish|rb|p[lm]|php|psm?1|lua|r)$/i;
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\s]+)['"]/g;

/** Gives what takes a file along, with all that it imports or names, and so on from those. */
export function follower(cargo: Cargo): (source: Source, start?: Start) => void {
  const followed = new Set<string>();

  function follow(source: Source, start: Start = { entry: source }): void {
    cargo.take(source);
    const content = cargo.files.get(source.place)?.content ?? Buffer.alloc(0);
    const shebang = /^(?:\uFEFF)?#!.*/.exec(content.toString('utf8', 0, 200))?.[0];
    // A Python module's imports lie beside the file that was started, so each such folder counts.
    const key = [source.place, posix.dirname(start.entry.place), start.root].join('\n');
    if (followed.has(key) || !(shebang || SCRIPT.test(source.file))) return;
    followed.add(key);
    const text = new TextDecoder().decode(content);

    if (/\.py$/i.test(source.file) || shebang?.includes('python')) {
      const { modules, installed } = pythonImports(source, text, start.entry, start.root);
      for (const module of modules) follow(module, start);
      for (const name of start.selfInstalling ? [] : installed) cargo.needs.python.add(name);
    } else if (JAVASCRIPT.test(source.file) && !start.bundled) {
      for (const module of plainImports(source, text, cargo)) follow(module);
    }
    for (const named of namedFiles(source, text, cargo)) {
      if (!cargo.files.has(named.place)) follow(named);
    }
    // A path from the working folder leads into the project where the pack is used.
    for (const [path] of text.matchAll(/(?<![\w/])\.dogu\/tools\/[\w./-]*\w/g)) {
      const file = join(cargo.project.root, path);
      if (file !== source.file && statIfAny(file)) cargo.needs.files.add(path);
    }
  }
  return follow;
}

/** The data and scripts that a program names, less those that may be private. */
function namedFiles(source: Source, text: string, cargo: Cargo): Source[] {
  const { project } = cargo;
  const own = [project.root, project.home, dirname(realpathSync(source.file))];
  const withhold = (path: string): boolean => Boolean(cargo.withheld.add(path));
  const mayBePrivate = (path: string): boolean =>
    isPrivate(path, project) || !own.some((folder) => contains(folder, realpathSync(path)));
  const skip = (path: string): boolean =>
    isLitter(path) || !statIfAny(path) || (mayBePrivate(path) && withhold(path));

  // A word such as "git" may also be the name of a folder of other tools.
  const files = mentionedPaths(source.file, text)
    .filter((path) => !skip(path))
    .flatMap((path) =>
      statIfAny(path)?.isDirectory()
        ? filesBelow(path, (one) => cargo.toolFiles.has(one) || skip(one)).map((below) =>
            join(path, below),
          )
        : path,
    )
    .map((file) => beside(source, file))
    .filter(({ file, place }) => !cargo.files.has(place) && statIfAny(file)?.isFile());
  const ignored = ignoredByGit(
    source.file,
    files.map(({ file }) => file),
  );
  return files.filter(
    ({ file, place }) => (place.startsWith(`${SOURCE}/`) && !ignored.has(file)) || !withhold(file),
  );
}

/** For JavaScript that runs as it stands, such as a script that a command starts. */
function plainImports(source: Source, text: string, cargo: Cargo): Source[] {
  if (source.file.endsWith('.js')) {
    // Otherwise the package.json of the project around the pack would decide how Node reads it.
    const place = posix.join(source.place, '../package.json');
    const type = moduleType(dirname(source.file));
    if (!cargo.files.has(place)) cargo.files.set(place, textFile(`${JSON.stringify({ type })}\n`));
  }
  return Array.from(text.matchAll(SPECIFIER)).flatMap(([, specifier = '']) => {
    if (!specifier.startsWith('.')) {
      const named = /^[@\w][^:]*$/.test(specifier) && !isBuiltin(specifier);
      if (named) cargo.needs.npm.add(packageName(specifier));
      return [];
    }
    const path = resolve(dirname(source.file), specifier);
    const file = ['', '.js', '.json', '.ts', '/index.js']
      .map((ending) => path + ending)
      .find((one) => statIfAny(one)?.isFile());
    return file ? beside(source, file) : [];
  });
}

function moduleType(folder: string): string | undefined {
  const text = readTextIfAny(join(folder, 'package.json'));
  if (text !== undefined) return /"type"\s*:\s*"(module|commonjs)"/.exec(text)?.[1];
  return folder === dirname(folder) ? undefined : moduleType(dirname(folder));
}

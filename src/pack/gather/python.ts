import { dirname, join } from 'node:path';
import { parser } from '@lezer/python';
import { statIfAny } from '../../tool/stamp.ts';
import { SOURCE } from '../manifest.ts';
import { beside, type Source } from './cargo.ts';
import { STANDARD_LIBRARY } from './python-library.ts';

/**
 * The user's modules that a Python file imports, and the names of the installed ones that it needs.
 * Modules are sought in the project's `root`, and then beside `entry`, the file that Python starts from.
 */
export function pythonImports(
  source: Source,
  text: string,
  entry: Source,
  root?: string,
): { modules: Source[]; installed: string[] } {
  const [modules, installed]: [Source[], string[]] = [[], []];
  const anchors = root ? [{ file: join(root, '_'), place: `${SOURCE}/_` }, entry] : [entry];
  for (const { module, names, optional } of importsIn(text)) {
    const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(module) ?? [];
    const parts = dotted.split('.').filter(Boolean);
    const filesIn = (folder: string): string[] =>
      moduleFiles(folder, parts, names).filter((file) => file !== entry.file);
    if (dots) {
      const folder = join(dirname(source.file), '../'.repeat(dots.length - 1));
      modules.push(...filesIn(folder).map((file) => beside(source, file)));
    } else if (parts[0] && !STANDARD_LIBRARY.has(parts[0])) {
      const found = anchors
        .map((anchor) => filesIn(dirname(anchor.file)).map((file) => beside(anchor, file)))
        .find((files) => files.length > 0);
      if (found) modules.push(...found);
      else if (!optional) installed.push(parts[0]);
    }
  }
  return { modules, installed };
}

interface Import {
  module: string;
  /** After `from module import`. Each may be a module too. */
  names: string[];
  /** It stands under `try` or `if`, so the tool may do without. */
  optional: boolean;
}

function importsIn(text: string): Import[] {
  const imports: Import[] = [];
  if (!text.includes('import')) return imports;
  parser.parse(text).iterate({
    enter({ name, from, to, node }) {
      if (name !== 'ImportStatement') return;
      const statement = text.slice(from, to).replace(/#.*|\s+as\s+\w+|[()\\]/g, ' ');
      const [, module, list = ''] =
        /^(?:from\s*([^\s]+?)\s*)?\bimport\b(.*)$/s.exec(statement) ?? [];
      const names = list.split(',').flatMap((one) => one.trim() || []);
      const around = node.parent?.parent;
      const optional =
        around?.name === 'TryStatement' ||
        (around?.name === 'IfStatement' && !text.slice(around.from, from).includes('__main__'));
      if (module) imports.push({ module, names, optional });
      else imports.push(...names.map((one) => ({ module: one, names: [], optional })));
    },
  });
  return imports;
}

/** Importing `a.b` runs `a/__init__.py` too. */
function moduleFiles(folder: string, parts: string[], names: string[]): string[] {
  const paths = [
    ...parts.map((_, at) => join(folder, ...parts.slice(0, at + 1))),
    ...names.map((name) => join(folder, ...parts, name)),
  ];
  return [
    ...(parts.length === 0 ? [join(folder, '__init__.py')] : []),
    ...paths.flatMap((path) => [`${path}.py`, join(path, '__init__.py')]),
  ].filter((file) => statIfAny(file)?.isFile());
}

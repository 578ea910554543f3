import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { configReader } from '../catalog/config.ts';
import type { Catalog } from '../tool/catalog.ts';
import { located, UserError } from '../tool/problem.ts';
import type { Tool } from '../tool/tool.ts';
import { byPath, type Files, fingerprint, textFile } from './files.ts';
import type { Cargo } from './gather/cargo.ts';
import { gather } from './gather/gather.ts';
import { MANIFEST, type Manifest, type PackedTool, RUNTIME } from './manifest.ts';

/** What skills and extensions have in common: tools, and the program that runs them. */
export interface Contents extends Pick<Manifest, 'kind' | 'tools' | 'env'> {
  files: Files;
  /** In sentences, what must be there where the pack is used. */
  requirements: string;
  withheld: string[];
}

const PROGRAMS = { skill: 'run', extension: 'serve' };

// A project's own patterns, such as `dist/` or `lib/`, would keep packed files out of its commits.
const KEEP_ALL = '# Made by dogu.\n!/dist/\n!/dist/**\n__pycache__/\n.env*\n';

export async function contentsOf(
  kind: Manifest['kind'],
  tools: Tool[],
  catalog: Catalog,
): Promise<Contents> {
  const { cargo, packed } = await gather(tools, catalog.project);
  const { files } = cargo;
  const program = PROGRAMS[kind];
  const ship = (name: string, from = name): void => {
    const content = readFileSync(join(import.meta.dirname, from));
    files.set(`${RUNTIME}/${name}`, { content });
  };
  ship(`${program}.cjs`, `pack/${program}.cjs`);
  ship('LICENSES.txt', `pack/${program}.licenses.txt`);
  if (packed.some(({ module }) => module)) ship('worker.cjs');
  if (packed.some((tool) => 'python' in tool.program)) ship('worker.py');
  if (packed.some((tool) => tool.program.kind === 'python-function')) ship('values.py');
  files.set(`scripts/${program}.mjs`, { ...textFile(starter(program)), executable: true });
  files.set('scripts/.gitignore', textFile(KEEP_ALL));

  // The user's own config.json stays out, or two people would pack different bytes.
  const { files: configs } = await configReader(catalog.project)();
  const own = catalog.project.folder ? configs[0] : undefined;
  if (own?.fault) throw new UserError(located(own.fault));
  const env = own?.values.env ?? [];
  const requirements = describeNeeds(cargo, packed);
  return { kind, tools: packed, env, files, requirements, withheld: [...cargo.withheld].sort() };
}

/** The files with their manifest, which is what lets a repack replace them. */
export function sealed(
  { kind, tools, env, files }: Contents,
  generated?: Manifest['generated'],
): Files {
  const prints = byPath(files).map(([path, { content }]) => [path, fingerprint(content)] as const);
  const manifest: Manifest = { kind, tools, env, generated, files: Object.fromEntries(prints) };
  const text = `${JSON.stringify(manifest, undefined, 2)}\n`;
  return new Map([...files, [MANIFEST, textFile(text, MANIFEST)]]);
}

function starter(program: string): string {
  return `#!/usr/bin/env node
// Made by dogu. In dist/, source/ holds the tools' files, built/ their TypeScript and JavaScript as
// it runs, and dogu/ the program that checks arguments and runs a tool.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('./dist/dogu/${program}.cjs');
`;
}

function describeNeeds({ needs }: Cargo, tools: PackedTool[]): string {
  const sorted = (names: Iterable<string>): string[] => [...new Set(names)].sort();
  const variables = tools.flatMap((tool) => tool.variables).filter(({ optional }) => !optional);
  const programs = sorted(needs.programs).filter((name) => name !== 'node');
  const lists: [string, string[]][] = [
    ['Needs', ['Node.js 20.19 or later', ...programs]],
    ['Python modules:', sorted(needs.python)],
    ['npm packages:', sorted(needs.npm)],
    ['Environment variables:', sorted(variables.map(({ name }) => name))],
    ['Files in the project:', sorted(needs.files)],
  ];
  return lists
    .filter(([, names]) => names.length > 0)
    .map(([title, names]) => `${title} ${names.join(', ')}.`)
    .join(' ');
}

import { extname } from 'node:path';
import {
  API,
  type APIRequestGenerator,
  JsxEmit,
  ModuleKind,
  ModuleResolutionKind,
  type Project,
  type RawCompilerOptions,
  ScriptTarget,
} from 'typescript/sync';
import type { Declaration } from '../../tool/tool.ts';
import { Fault } from '../fault.ts';
import type { Described } from '../header/header.ts';
import { type Exported, findExport } from './exported.ts';
import { describeFunction } from './function.ts';
import { importTracer } from './imports.ts';
import { readTsconfig, type Tsconfig } from './tsconfig.ts';

export interface Session {
  /** The file's default export as a tool, if it has one. Adds what the answer rests on to `sources`. */
  declareFunction(file: string, sources: Set<string>, sidecar?: Described): Declaration | undefined;
  close(): void;
}

/** As lenient as the bundler that builds the tool, whatever the project's own options are. */
const OPTIONS: RawCompilerOptions = {
  strict: true,
  allowJs: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  module: ModuleKind.Preserve,
  moduleResolution: ModuleResolutionKind.Bundler,
  jsx: JsxEmit.Preserve,
  target: ScriptTarget.ESNext,
  types: [],
};

/**
 * One compiler process for a batch of files. Each is first read alone, since most signatures need
 * no import: that loads no package's types, and makes the answer rest on no other file.
 */
export function openSession(files: string[]): Session {
  const api = new API({ cwd: '/' });
  const open = (roots: string[], options: RawCompilerOptions): Project =>
    api.createProgram(roots, { ...OPTIONS, ...options }).getProject();
  const alone = open(files, { noResolve: true, lib: ['lib.es5.d.ts'] });

  const exports = new Map<string, Exported | undefined>();
  const found = api.batch(...files.map((file) => unlessItFails(findExport(alone, file))));
  for (const [at, file] of files.entries()) exports.set(file, found[at]);

  const configs = new Map<string, Tsconfig>();
  const linked = new Map<string, { project: Project; trace: ReturnType<typeof importTracer> }>();
  function withImports(file: string, sources: Set<string>): Project {
    const config = readTsconfig(file, configs);
    const key = JSON.stringify(config.paths);
    let known = linked.get(key);
    if (!known) {
      const roots = files.filter(
        (other) => JSON.stringify(readTsconfig(other, configs).paths) === key,
      );
      const project = open(roots, { lib: ['lib.esnext.d.ts'], paths: config.paths });
      linked.set(key, (known = { project, trace: importTracer(project, config.paths) }));
    }
    for (const source of [...config.sources, ...known.trace(file)]) sources.add(source);
    return known.project;
  }

  return {
    declareFunction(file, sources, sidecar) {
      if (/[A-Z]/.test(extname(file)))
        throw new Fault(1, 'Write the extension of this file in lower case.');
      const read = (project: Project, known?: Exported): Described | undefined =>
        describeFunction(
          known ?? api.batch(findExport(project, file))[0],
          project.checker,
          sidecar,
        );
      const exported = exports.get(file);
      // An inferred result can rest on imports that no name in the signature leads to.
      let needsImports = exported?.file.text.includes('ReturnType<');
      let described: Described | undefined;
      try {
        if (!needsImports) described = read(alone, exported);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        needsImports = true;
      }
      if (needsImports) described = read(withImports(file, sources));
      return described && { ...described, program: { kind: 'node-function' } };
    },
    close: () => api.close(),
  };
}

/** One file's failure must not end the batch. It comes up again when that file is asked for. */
function* unlessItFails<T>(request: APIRequestGenerator<T>): APIRequestGenerator<T | undefined> {
  try {
    return yield* request;
  } catch {
    return undefined;
  }
}

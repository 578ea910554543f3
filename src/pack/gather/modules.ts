import { isBuiltin } from 'node:module';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { build, type OutputChunk, type Plugin, type RenderedChunk } from 'rolldown';
import { EXTENSIONS, notFound, packageName } from '../../catalog/compile/imports.ts';
import { locationPlugin, requireIntro } from '../../catalog/compile/location.ts';
import { messageOf, UserError } from '../../tool/problem.ts';
import { BUILT } from '../manifest.ts';
import { type Package, packageOf } from '../packages.ts';
import { refusePrivate } from '../private.ts';
import type { Cargo } from './cargo.ts';

export interface Job {
  /** By a tool's name, its file with links resolved. */
  entries: Record<string, string>;
  /** Those of the files that run as a main module. */
  scripts: Set<string>;
  tsconfig: string | undefined;
  /** Keeps the shared files of two jobs apart. */
  prefix: string;
}

const URL_OF = 'packedUrl';
const PATH_OF = 'packedPath';
/** Code that asks where it lies is told the place of its source in the pack. */
const ASKS_PLACE = new RegExp(`\\b(${URL_OF}|${PATH_OF})\\(`);

/**
 * Turns TypeScript and JavaScript tools into ES modules that need nothing installed. They are not
 * minified, and packages go into files of their own, so that what runs can be read.
 * The `whole` packages are left for Node to load from their folders in the pack.
 */
export async function buildModules(
  job: Job,
  cargo: Cargo,
  whole: Map<Package, string>,
): Promise<OutputChunk[]> {
  const quoted = (place: string): string => JSON.stringify(posix.relative(BUILT, place));
  const locate = (file: string) => ({
    url: `${URL_OF}(${quoted(cargo.placeOf(file))})`,
    filename: `${PATH_OF}(${quoted(cargo.placeOf(file))})`,
    folder: `${PATH_OF}(${quoted(posix.dirname(cargo.placeOf(file)))})`,
  });
  const faults: string[] = [];
  const { output } = await build({
    input: job.entries,
    cwd: cargo.project.root,
    platform: 'node',
    tsconfig: job.tsconfig ?? false,
    resolve: { extensions: EXTENSIONS },
    transform: { target: 'node20.19' },
    plugins: [importsPlugin(cargo, whole, faults), mainPlugin(job.scripts), locationPlugin(locate)],
    makeAbsoluteExternalsRelative: false,
    logLevel: 'silent',
    write: false,
    output: {
      entryFileNames: '[name].mjs',
      chunkFileNames: ({ name }) => `${job.prefix}${name.replace(/^_|~.*/g, '')}.mjs`,
      codeSplitting: {
        groups: [{ name: 'packages', test: /[\\/]node_modules[\\/]/, entriesAware: true }],
      },
      minify: false,
      minifyInternalExports: false,
      polyfillRequire: false,
      intro: (chunk) => preamble(chunk, (file) => locate(file).url),
    },
  }).catch((error: unknown) => {
    throw new UserError(faults.sort()[0] ?? stripVTControlCharacters(messageOf(error)));
  });
  if (faults.length > 0) throw new UserError(faults.sort()[0]);
  return output
    .filter((chunk) => chunk.type === 'chunk')
    .map((chunk) => ({ ...chunk, code: withNodeInterop(withPackedHeadings(chunk, cargo)) }));
}

/** Whether a module's bundled code still looks for files, which only its package's folder has. */
export function resistsBundling(code: string): boolean {
  const bare = code.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '');
  return ASKS_PLACE.test(bare) || /(?<![\w.$"'`])require(\((?!["'][^.])|\.resolve|,)/.test(bare);
}

/** Outside a pack Node loads packages, and to Node a CommonJS default is all of `module.exports`. */
function withNodeInterop(code: string): string {
  return code.replace(/\b__toESM\((require_[\w$]+\(\))\)/g, '__toESM($1, 1)');
}

/** The bundler heads each part with the way to its source, which belongs to this machine. */
function withPackedHeadings({ code, moduleIds }: OutputChunk, cargo: Cargo): string {
  const files = new Set(moduleIds);
  return code.replace(/^\/\/ (.+)$/gm, (line, path: string) => {
    const file = resolve(cargo.project.root, path);
    return files.has(file) ? `// ${posix.relative(BUILT, cargo.placeOf(file))}` : line;
  });
}

/** Bundles every import but native code, and notes what stands in the way. */
function importsPlugin(
  { needs, project }: Cargo,
  whole: Map<Package, string>,
  faults: string[],
): Plugin {
  return {
    name: 'dogu-pack-imports',
    async resolveId(specifier, importer, { kind }) {
      if (!importer || isBuiltin(specifier) || specifier.startsWith('\0')) return null;
      const target = await this.resolve(specifier, importer, { kind });
      if (!target) {
        // A `require` or `import()` may be a guarded try for something optional.
        if (kind === 'import-statement') faults.push(notFound(specifier, importer));
        return { id: specifier, external: true };
      }
      const owner = packageOf(target.id);
      const place = owner && whole.get(owner);
      if (place) {
        const file = posix.join(place, ...relative(owner.folder, target.id).split(sep));
        const id = kind === 'require-call' ? specifier : posix.relative(BUILT, file);
        if (!file.endsWith('.json')) return { id, external: true };
      }
      if (owner?.native && !specifier.startsWith('.')) {
        needs.npm.add(packageName(specifier));
        return { id: specifier, external: true };
      }
      try {
        if (isAbsolute(target.id)) refusePrivate(target.id, project);
      } catch (error) {
        faults.push(messageOf(error));
      }
      return target;
    },
  };
}

/** Inside a bundle, a CommonJS script cannot tell that it is the main module. */
function mainPlugin(scripts: Set<string>): Plugin {
  const asks = /require\.main\s*([=!])==?\s*module\b|\bmodule\s*([=!])==?\s*require\.main/g;
  return {
    name: 'dogu-pack-main',
    transform: {
      filter: { code: 'require.main' },
      handler: (code, file) =>
        scripts.has(file) ? code.replace(asks, (test) => `${!test.includes('!')}`) : null,
    },
  };
}

function preamble(chunk: RenderedChunk, urlOf: (file: string) => string): string {
  const code = Object.values(chunk.modules)
    .map((module) => module.code)
    .join('\n');
  const base = chunk.facadeModuleId ?? chunk.moduleIds.find((id) => isAbsolute(id));
  const requires = requireIntro(chunk, base ? urlOf(base) : 'import.meta.url');
  return [
    (requires || ASKS_PLACE.test(code)) &&
      `const ${URL_OF} = (path) => new globalThis.URL(path.split("/").map(encodeURIComponent).join("/"), import.meta.url).href;`,
    code.includes(`${PATH_OF}(`) &&
      `const ${PATH_OF} = (path) => globalThis.process.getBuiltinModule("url").fileURLToPath(${URL_OF}(path));`,
    requires,
  ]
    .filter(Boolean)
    .join('\n');
}

import { readFileSync } from 'node:fs';
import { type BuildOptions, defineConfig, type Plugin } from 'rolldown';
import { licenceNotices } from './src/pack/packages.ts';

const alias = { '@modelcontextprotocol/server/_shims': `${process.cwd()}/src/mcp/sdk-shims.ts` };

const pythonWorker: Plugin = {
  name: 'python-worker',
  generateBundle() {
    for (const fileName of ['worker.py', 'values.py']) {
      const source = readFileSync(`src/call/worker/${fileName}`);
      this.emitFile({ type: 'asset', fileName, source });
    }
  },
};

/** Writes the licences of all that it has seen bundled, in one program or several. */
function notices(fileName: string, heading: string): Plugin {
  const modules = new Set<string>();
  return {
    name: 'notices',
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        if (chunk.type === 'chunk') for (const id of chunk.moduleIds) modules.add(id);
      }
      const source = `${heading}\n\n${licenceNotices(modules)}`;
      this.emitFile({ type: 'asset', fileName, source });
    },
  };
}

const allNotices = notices('LICENSES.txt', 'dogu includes these libraries.');

function program(name: string, input: string, plugins: Plugin[] = []): BuildOptions {
  return {
    input: { [name]: input },
    platform: 'node',
    // Lets the entry keep what discovery needs, rather than load it from several small chunks.
    preserveEntrySignatures: name === 'dogu' ? 'allow-extension' : undefined,
    external: [/^rolldown($|\/)/, /^typescript($|\/)/],
    // jsonc-parser's `main` is UMD, whose inner requires no bundler can follow.
    resolve: { mainFields: ['module', 'main'], alias },
    plugins: [...plugins, allNotices],
    output: {
      dir: 'dist',
      cleanDir: name === 'dogu',
      // CommonJS, and `require` for Node's own modules: the ES module loader costs about 10 ms.
      format: 'cjs',
      dynamicImportInCjs: name !== 'dogu',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
    },
  };
}

/** A program as one small file. */
function whole({ output, ...input }: BuildOptions): BuildOptions {
  const small = {
    codeSplitting: false,
    dynamicImportInCjs: false,
    minify: true,
    comments: false,
  };
  return { ...input, output: { ...output, ...small } };
}

/** What each skill or extension gets a copy of. */
function packRuntime(name: string): BuildOptions {
  const heading = `dogu\n${readFileSync('LICENSE', 'utf8')}\n${name}.cjs includes these libraries.`;
  const own = notices(`pack/${name}.licenses.txt`, heading);
  return whole(program(`pack/${name}`, `src/pack/runtime/${name}.ts`, [own]));
}

export default defineConfig([
  program('dogu', 'src/main.ts'),
  whole(program('serve', 'src/mcp/main.ts')),
  whole(program('call', 'src/gemini/call-once.ts')),
  program('compiler', 'src/catalog/compile/main.ts'),
  program('worker', 'src/call/worker/node-worker.ts', [pythonWorker]),
  packRuntime('run'),
  packRuntime('serve'),
]);

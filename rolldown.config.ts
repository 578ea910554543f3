import { readFileSync } from 'node:fs';
import { type BuildOptions, defineConfig, type Plugin } from 'rolldown';

const alias = { '@modelcontextprotocol/server/_shims': `${process.cwd()}/src/mcp/sdk-shims.ts` };

const pythonWorker: Plugin = {
  name: 'python-worker',
  generateBundle() {
    const source = readFileSync('src/call/worker/worker.py');
    this.emitFile({ type: 'asset', fileName: 'worker.py', source });
  },
};

function program(name: string, input: string, plugins: Plugin[] = []): BuildOptions {
  return {
    input: { [name]: input },
    platform: 'node',
    external: [/^rolldown($|\/)/, /^typescript($|\/)/],
    // jsonc-parser's `main` is UMD, whose inner requires no bundler can follow.
    resolve: { mainFields: ['module', 'main'], alias },
    plugins,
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
  const small = { codeSplitting: false, dynamicImportInCjs: false, minify: true, comments: false };
  return { ...input, output: { ...output, ...small } };
}

export default defineConfig([
  program('dogu', 'src/main.ts'),
  whole(program('serve', 'src/mcp/main.ts')),
  program('compiler', 'src/catalog/compile/main.ts'),
  program('worker', 'src/call/worker/node-worker.ts', [pythonWorker]),
]);

import { defineConfig } from 'rolldown';

export default defineConfig([
  {
    input: { dogu: 'src/main.ts' },
    platform: 'node',
    external: [/^rolldown($|\/)/, /^typescript($|\/)/],
    // jsonc-parser's `main` is UMD, whose inner requires no bundler can follow.
    resolve: { mainFields: ['module', 'main'] },
    output: {
      dir: 'dist',
      cleanDir: true,
      // CommonJS starts about 10 ms sooner than Node's ES module loader.
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
    },
  },
]);

// Runs one of this repository's TypeScript scripts, which Node 20 cannot do by itself.
import { join, parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';

const [script = ''] = process.argv.splice(2, 1);
const source = resolve(script);
const { dir, name } = parse(source);
const file = join(import.meta.dirname, `../node_modules/.cache/dogu/${name}.mjs`);

await build({
  input: source,
  platform: 'node',
  external: /^[@a-z]/,
  transform: { define: { 'import.meta.dirname': JSON.stringify(dir) } },
  output: { file, codeSplitting: false },
});
await import(pathToFileURL(file).href);

import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { build } from 'rolldown';
import { readTsconfig } from '../../declare/typescript/tsconfig.ts';
import { CallError } from '../../tool/outcome.ts';
import { messageOf } from '../../tool/problem.ts';
import { EXTENSIONS, importsPlugin } from './imports.ts';
import { locationPlugin, requireIntro } from './location.ts';

/**
 * Joins a tool and the project files that it imports into one ES module that can run from
 * anywhere. `sources` are the paths whose change would change it.
 */
export async function bundleTool(file: string): Promise<{ code: string; sources: string[] }> {
  const folder = dirname(file);
  const url = pathToFileURL(file).href;
  const tsconfig = readTsconfig(file, new Map());
  const found = { sources: [file], missing: [] as string[] };
  const { output } = await build({
    input: file,
    cwd: folder,
    platform: 'node',
    tsconfig: tsconfig.file ?? false,
    resolve: { extensions: EXTENSIONS },
    transform: { target: 'node20.19' },
    plugins: [importsPlugin(found), locationPlugin()],
    logLevel: 'silent',
    write: false,
    output: {
      dir: folder,
      codeSplitting: false,
      polyfillRequire: false,
      intro: (chunk) => requireIntro(chunk, JSON.stringify(url)),
      sourcemap: 'inline',
      sourcemapExcludeSources: true,
      sourcemapPathTransform: (source) => pathToFileURL(join(folder, source)).href,
    },
  }).catch((error: unknown) => {
    throw new CallError('tool_failed', stripVTControlCharacters(messageOf(error)));
  });
  if (found.missing[0]) throw new CallError('missing_requirement', found.missing[0]);
  const [{ code, moduleIds }] = output;
  // A tsconfig bears on imports, classes and JSX. Without these, no call need look for one.
  const isPlain = found.sources.length === 1 && !file.endsWith('x') && !/\bclass\b/.test(code);
  if (!isPlain) found.sources.push(...tsconfig.sources);
  return {
    // Without a name of its own, a stack trace would show the whole data URL.
    code: `${code}\n//# sourceURL=${url}?bundled\n`,
    sources: [realpathSync(file), ...found.sources, ...moduleIds.filter(isAbsolute)],
  };
}

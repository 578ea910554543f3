import { basename, isAbsolute, join, resolve } from 'node:path';
import { contains } from '../../call/confine.ts';
import { statIfAny } from '../../tool/stamp.ts';
import type { Template } from '../../tool/tool.ts';
import type { Cargo } from './cargo.ts';

const INTERPRETER = /^(python[\d.]*|node|bun|deno|uv|(ba|da|z|k)?sh|ruby|perl|php|pwsh|Rscript)$/;
/** These serve the project that they lie in, so a copy would be of no use. */
const PROJECTS_OWN =
  /(^|\/)(gradlew|mvnw|manage\.py|artisan|configure|bin\/(rails|rake|console))$|(^|\/)(node_modules|vendor|\.?venv)\//;

/**
 * By word, the files of a `@command` that belong to the tool: the script that it runs, and whatever
 * lies in the tools folder. Any other file is the project's, wherever the tool is used.
 */
export function commandFiles(template: Template, { project, needs }: Cargo): Map<string, string> {
  const words = template
    .flat()
    .map((word) => (typeof word[0] === 'string' && !word[1] ? word[0] : ''));
  const [program = ''] = words;
  const operand = words.slice(1).find((word) => !word.startsWith('-') && word !== 'run');
  const script = INTERPRETER.test(basename(program)) ? operand : undefined;
  const files = new Map<string, string>();
  for (const [at, word] of words.entries()) {
    const file = resolve(project.root, word);
    const onPath = at === 0 && !word.includes('/');
    const inProject = !isAbsolute(word) && contains(project.root, file);
    if (onPath || !inProject || !statIfAny(file)?.isFile()) continue;
    const runs = (at === 0 || word === script) && !PROJECTS_OWN.test(word);
    if (runs || contains(join(project.root, '.dogu/tools'), file)) files.set(word, file);
    else if (at > 0) needs.files.add(word);
  }
  if (!files.has(program)) needs.programs.add(program);
  return files;
}

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newFolder, python, repository, run, write } from './scratch.ts';

export const LAUNCHER = '.dogu/gemini';
export const NAME = JSON.stringify({ name: '길동' });
export const GREETED = '! Welcome to Gemini CLI Tools.';

const RECIPE = join(repository, 'test/fixtures/recipe');
const GREETING = `Hello, {name}${GREETED}`;
const EXAMPLE = '@example {"name": "길동"}';
const HEADER = ['Greet a person by name.', '@param {string} name  Who to greet.', EXAMPLE];

/** A greeting tool of each kind, by its extension. */
export const GREETERS = {
  ts: () => readFileSync(join(repository, 'templates/starters/say_hello.ts'), 'utf8'),
  py: (name: string, top = '') => `${top}
def ${name}(name: str) -> dict:
    """Greet a person by name.

    Args:
        name: Who to greet.

    ${EXAMPLE}
    """
    return {"message": f"${GREETING}"}
`,
  sh: () => `${commented(HEADER)}echo "${GREETING.replace('{name}', '$ARG_NAME')}"\n`,
  tool: () => `${HEADER.join('\n')}\n@command echo Hello, {name}${GREETED}\n`,
};

/** The recipe's own script, with a header added. */
export function recipeScript(): string {
  return commented(HEADER) + readFileSync(join(RECIPE, 'bin/hello_tool.py'), 'utf8');
}

/** TypeScript, Python, shell and command tools in turn: tool_0.ts, tool_1.py, … */
export function mixedTools(count: number): Record<string, string> {
  const kinds = Object.entries(GREETERS);
  return Object.fromEntries(
    Array.from({ length: Math.ceil(count / kinds.length) })
      .flatMap(() => kinds)
      .slice(0, count)
      .map(([extension, source], at) => [`tool_${at}.${extension}`, source(`tool_${at}`)]),
  );
}

export function inTools(tools: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(tools).map(([name, text]) => [`.dogu/tools/${name}`, text]),
  );
}

/** A project with these tools and, with `starters`, the two that `init` adds. */
export async function doguProject(
  tools: Record<string, string>,
  { runner = true, starters = false } = {},
): Promise<string> {
  const root = newFolder(starters ? {} : inTools(tools));
  await run(root, ['dogu', 'init']);
  if (starters) write(root, inTools(tools));
  if (!runner) write(root, { '.dogu/config.json': '{ "runner": false }' });
  return root;
}

/** Does as Gemini CLI does at its start, and gives the runner time to be ready. */
export async function discovered(root: string): Promise<string> {
  await run(root, [LAUNCHER]);
  await sleep(500);
  return root;
}

/** The hand-written recipe, its call command mended by a shebang. `top` is added to its script. */
export function recipeProject(top = ''): string {
  const root = newFolder();
  cpSync(RECIPE, root, { recursive: true });
  const text = (name: string): string => readFileSync(join(RECIPE, name), 'utf8');
  write(root, {
    'bin/call': `#!${python}\n${text('bin/call_tool.py')}`,
    'bin/hello_tool.py': `${top}\n${text('bin/hello_tool.py')}`,
    '.gemini/settings.json': text('.gemini/settings.json').replace(
      'python3 bin/call_tool.py',
      'bin/call',
    ),
  });
  return root;
}

function commented(lines: string[]): string {
  return lines.map((line) => `# ${line}\n`).join('');
}

import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Go, heading, race, settle, versus } from './measure.ts';
import {
  discovered,
  doguProject,
  GREETED,
  GREETERS,
  LAUNCHER,
  mixedTools,
  NAME,
  recipeProject,
  recipeScript,
} from './projects.ts';
import { newFolder, run } from './scratch.ts';

const SLOW_IMPORT = 'import time; time.sleep(0.5)';

/** The launcher, run as Gemini CLI runs it. */
export async function benchGemini(): Promise<void> {
  heading('Gemini route');
  const tools = {
    'function.py': GREETERS.py('function'),
    'heavy.py': GREETERS.py('heavy', SLOW_IMPORT),
    'script.py': recipeScript(),
    'shell.sh': GREETERS.sh(),
  };
  const warm = await discovered(await doguProject(tools, { starters: true }));
  const fresh = await doguProject(tools, { starters: true, runner: false });
  const greet =
    (root: string, name: string, command = LAUNCHER): Go =>
    () =>
      run(root, [command, name], NAME, GREETED);
  const recipe = recipeProject();
  const kinds = {
    say_hello: 'TypeScript function',
    function: 'Python function',
    script: "The recipe's Python script",
    shell: 'Shell script',
  };

  for (const [path, root] of Object.entries({ '': warm, ', no runner': fresh })) {
    for (const [name, kind] of Object.entries(kinds)) {
      const times = await race(
        { dogu: greet(root, name), recipe: greet(recipe, 'say_hello', 'bin/call') },
        { rounds: path ? 20 : 60 },
      );
      versus(kind + path, times.dogu, 'recipe', times.recipe);
    }
  }
  const heavy = await race(
    {
      dogu: greet(warm, 'heavy'),
      recipe: greet(recipeProject(SLOW_IMPORT), 'say_hello', 'bin/call'),
    },
    { rounds: 5 },
  );
  versus('Python function with 0.5 s of imports', heavy.dogu, 'recipe', heavy.recipe);
  await benchCheckSize(warm, recipe);
  await benchDiscovery();
}

async function benchCheckSize(project: string, recipe: string): Promise<void> {
  const tree = newFolder();
  let bytes = 0;
  for (let at = 0; at < 100_000; at += 1) {
    const folder = join(tree, `part-${Math.floor(at / 5000)}`, `folder-${Math.floor(at / 100)}`);
    if (at % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${at}.txt`), 'x'.repeat(at % 50));
    bytes += at % 50;
  }
  const measure =
    (root: string, command: string): Go =>
    async () => {
      const result = await run(root, [command, 'check_size'], JSON.stringify({ path: tree }));
      assert.equal((JSON.parse(result) as { size_bytes: number }).size_bytes, bytes);
    };
  const du: Go = () => run(tree, ['du', '-sb', tree], '', tree);
  const times = await race(
    { dogu: measure(project, LAUNCHER), recipe: measure(recipe, 'bin/call'), du },
    { rounds: 7 },
  );
  versus('`check_size` on 100,000 files', times.dogu, 'recipe', times.recipe);
  versus('The same', times.dogu, '`du -sb`', times.du);
}

async function benchDiscovery(): Promise<void> {
  const root = await doguProject(mixedTools(300));
  const contenders = {
    dogu: async () =>
      assert.equal((JSON.parse(await run(root, [LAUNCHER])) as unknown[]).length, 300),
    node: () => run(root, [process.execPath, '-e', '0']),
  };
  const again = await race(contenders, { rounds: 40, before: settle });
  versus('Discovery of 300 unchanged tools', again.dogu, 'a bare Node start', again.node);
  const forget = async (): Promise<void> => {
    await new Promise((rested) => setTimeout(rested, 1200));
    rmSync(join(root, '.dogu/cache'), { recursive: true, force: true });
  };
  const first = await race(contenders, { rounds: 5, before: forget });
  versus('The same, the first time', first.dogu, 'a bare Node start', first.node);
}

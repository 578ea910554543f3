import { overHttp, overStdio, SERVE } from './clients.ts';
import { type Go, heading, ms, race, row } from './measure.ts';
import { discovered, doguProject, GREETERS, LAUNCHER } from './projects.ts';
import { run } from './scratch.ts';

const TOOLS = {
  'echo.ts': '/** Echo. */\nexport default (args: { name: string }) => args;',
  'snake.py': 'def snake(name: str):\n    """Echo."""\n    return {"name": name}',
  'cat.sh': '# Echo.\n# @param {string} name\ncat',
  'heavy.py': GREETERS.py('heavy', 'import time; time.sleep(0.5)'),
};

/** Small and large calls through each interface. The tools send their arguments back. */
export async function benchPayloads(): Promise<void> {
  const root = await discovered(await doguProject(TOOLS));
  await run(root, ['dogu', 'skill', 'all', 'echo', 'snake', 'cat', 'heavy']);
  const [stdio, http] = [await overStdio(root, SERVE), await overHttp(root)];
  heading('Arguments and results', ['Tool', 'Gemini route', 'MCP', 'HTTP', '`dogu run`', 'Skill']);

  async function compare(label: string, tool: string, bytes: number): Promise<void> {
    const args = { name: `${'한글 text '.repeat(bytes / 12)}END` };
    const input = JSON.stringify(args);
    const start =
      (...words: string[]): Go =>
      () =>
        run(root, words, input, 'END');
    const routes = {
      gemini: start(LAUNCHER, tool),
      stdio: () => stdio.call(tool, args, 'END'),
      http: () => http.call(tool, args, 'END'),
      run: start('dogu', 'run', tool, '-'),
      skill: start('node', '.agents/skills/all/scripts/run.mjs', tool, '-'),
    };
    row(label, ...Object.values(await race(routes, { rounds: 7 })).map(ms));
  }

  for (const [kind, tool] of Object.entries({
    TypeScript: 'echo',
    Python: 'snake',
    Shell: 'cat',
  })) {
    await compare(`${kind}, 1 KB`, tool, 1000);
    await compare(`${kind}, 5 MB`, tool, 5_000_000);
  }
  await compare('Python with 0.5 s of imports', 'heavy', 100);
  await Promise.all([stdio.close(), http.close()]);
}

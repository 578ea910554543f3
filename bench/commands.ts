import assert from 'node:assert/strict';
import { parse } from 'node:path';
import { overHttp, residentMb } from './clients.ts';
import { type Go, heading, ms, race, row } from './measure.ts';
import { doguProject, GREETED, inTools, mixedTools } from './projects.ts';
import { newFolder, run } from './scratch.ts';

const COUNTS = [2, 40, 400];

/** Each command in projects of growing size. All but `init` find the cache filled. */
export async function benchCommands(): Promise<void> {
  const columns: Record<string, string>[] = [];
  for (const count of COUNTS) columns.push(await timeCommands(count));
  heading('Commands', ['Command', ...COUNTS.map((count) => `${count} tools`)]);
  for (const name of Object.keys(columns[0] ?? {}))
    row(name, ...columns.map((column) => column[name] ?? ''));
}

async function timeCommands(count: number): Promise<Record<string, string>> {
  const tools = mixedTools(count);
  const names = Object.keys(tools).map((file) => parse(file).name);
  const root = await doguProject(tools);
  const rounds = 3;
  const unused = Array.from({ length: rounds + 1 }, () => newFolder(inTools(tools)));
  const dogu =
    (expected: string, ...words: string[]): Go =>
    () =>
      run(root, ['dogu', ...words], '', expected);
  const greeting = ['tool_0', '--name', '길동'];
  const http = await overHttp(root);

  const times = await race(
    {
      '`init`': () => run(unused.pop() ?? '', ['dogu', 'init']),
      '`list`': dogu(`tool_${count - 1}`, 'list'),
      '`run`': dogu(GREETED, 'run', ...greeting),
      '`test`': dogu(`${count} passed`, 'test'),
      '`doctor`': dogu('', 'doctor'),
      '`connect claude --dry-run`': dogu('mcpServers', 'connect', 'claude', '--dry-run'),
      '`skill`, of all tools': dogu('', 'skill', 'all', ...names),
      "A skill's runner": () =>
        run(root, ['node', '.agents/skills/all/scripts/run.mjs', ...greeting], '', GREETED),
      'HTTP: the list': async () => assert.equal(await http.list(), count),
      'HTTP: a call': () => http.call('tool_0', { name: '길동' }, GREETED),
    },
    { rounds },
  );
  const memory = `${Math.round(residentMb(http.pid))} MB`;
  await http.close();
  const cells = Object.entries(times).map(([name, time]) => [name, ms(time)] as const);
  return { ...Object.fromEntries(cells), 'HTTP: memory': memory };
}

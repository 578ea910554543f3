import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';
import { isAlive, overStdio } from './client.ts';

const LANGUAGES = {
  ts: (tags) => `import { writeFileSync } from 'node:fs';
/**
 * Acts.
 * ${tags}
 */
export default function ({ act = '' }: { act?: string }) {
  if (act === 'crash') process.kill(process.pid, 'SIGKILL');
  if (act === 'spin') writeFileSync('spinning', String(process.pid));
  while (act === 'spin');
  return { pid: process.pid, keys: Object.keys(process.env).filter((name) => /_KEY$/.test(name)) };
}`,
  py: (tags, name) => `import os, pathlib
def ${name}(act: str = "") -> dict:
    """Acts.

    ${tags}
    """
    if act == "crash":
        os.kill(os.getpid(), 9)
    if act == "spin":
        pathlib.Path("spinning").write_text(str(os.getpid()))
    while act == "spin":
        pass
    return {"pid": os.getpid(), "keys": [name for name in os.environ if name.endswith("_KEY")]}
`,
};

test.each(Object.keys(LANGUAGES))(
  'a warm .%s function loses one call at most',
  async (language) => {
    const tool = (name, tags) => ({
      [`.dogu/tools/${name}.${language}`]: LANGUAGES[language](tags, name),
    });
    const ws = workspace({
      ...tool('one', '@secret ONE_KEY'),
      ...tool('two', '@secret TWO_KEY'),
      ...tool('brief', '@timeout 0.5'),
      '.env': 'ONE_KEY=first-secret\nTWO_KEY=second-secret',
    });
    const { call, value } = await overStdio(ws, undefined, { env: { GEMINI_API_KEY: 'unused' } });
    const [one, two] = [await value('one'), await value('two')];
    expect([one.keys, two.keys]).toEqual([['ONE_KEY'], ['TWO_KEY']]);
    expect((await value('one', { unknown: 1 })).error.code).toBe('invalid_arguments');
    expect(await value('one')).toEqual(one);

    expect((await value('one', { act: 'crash' })).error.code).toBe('tool_failed');
    expect((await value('one')).keys).toEqual(['ONE_KEY']);

    const stop = new AbortController();
    const spinning = call('one', { act: 'spin' }, { signal: stop.signal });
    await expect.poll(() => ws.read('spinning')).not.toBe('');
    const beside = await value('one');
    stop.abort();
    await expect(spinning).rejects.toThrow(/abort/i);
    await expect.poll(() => isAlive(ws.read('spinning'))).toBe(false);
    expect(await value('one')).toEqual(beside);

    expect((await value('brief', { act: 'spin' })).error.code).toBe('timeout');
    expect(await value('two')).toEqual(two);
  },
);

test('a warm tool shows an edit, a new NAME.json and a change of language', async () => {
  const greeter = (word) => `/** Greets. */\nexport default () => ({ word: '${word}' });`;
  const ws = workspace({ '.dogu/tools/greet.ts': greeter('one') });
  const { value } = await overStdio(ws);
  async function whenWarm() {
    const first = await value('greet');
    // A file that is only just written is read again for each call.
    await sleep(50);
    expect([await value('greet'), await value('greet')]).toEqual([first, first]);
    return first;
  }
  expect(await whenWarm()).toEqual({ word: 'one' });
  ws.write({ '.dogu/tools/greet.ts': greeter('two') });
  expect(await whenWarm()).toEqual({ word: 'two' });
  ws.write({ '.dogu/tools/greet.json': '{"description": "Greets.", "env": "ABSENT"}' });
  expect((await whenWarm()).error.code).toBe('missing_requirement');
  for (const end of ['ts', 'json']) rmSync(ws.path(`.dogu/tools/greet.${end}`));
  ws.write({ '.dogu/tools/greet.py': 'def greet():\n    """Greets."""\n    return [3]\n' });
  expect(await whenWarm()).toEqual([3]);
});

test('calls at once get their own answers from a bounded number of workers', async () => {
  const ws = workspace({
    '.dogu/tools/wait.py': `import os, time
def wait(n: int) -> dict:
    """Waits."""
    time.sleep(0.5)
    return {"n": n, "pid": os.getpid()}
`,
  });
  const { value } = await overStdio(ws);
  const numbers = [...Array(100).keys()];
  const answers = await Promise.all(numbers.map((n) => value('wait', { n })));
  expect(answers.map(({ n }) => n)).toEqual(numbers);
  const alive = () => [...new Set(answers.map(({ pid }) => pid))].filter(isAlive).length;
  await expect.poll(alive).toBeLessThanOrEqual(16);
});

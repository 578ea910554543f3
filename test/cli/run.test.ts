import { expect, test } from 'vitest';
import { onTerminal } from '../support/terminal.ts';
import { workspace } from '../support/workspace.ts';

const TOOLS = {
  '.dogu/tools/echo-args.sh': `# 인자를 그대로 돌려줍니다. \x1b]0;title\x07
# @param {string} name  받는 사람의 이름.
# @param {integer} [count=1]
# @param {boolean} [dry_run=true]
# @param {integer[]} [ids]
# @param {'low'|'high'} [level]
# @example {"name": "it's", "count": 2, "dry_run": false}
cat
`,
  '.dogu/tools/clash.sh': '# Clash.\n# @param {string} help\n# @param {boolean} json\ncat\n',
  '.dogu/tools/big.sh': `# Big.
printf 'step \\033[2Jone\\n' >&2
echo '{"id": 12345678901234567890, "price": 1.10}'
`,
  '.dogu/tools/fail.sh': '# Fail.\necho "disk on fire" >&2\nexit 3\n',
  '.dogu/tools/slow.sh': '# Slow.\nsleep 600 &\necho $! > pid\necho started >&2\nwait\n',
};

test('flags, JSON and stdin reach the tool unaltered and typed', async () => {
  const ws = workspace(TOOLS);
  const run = async (words: string[], input?: string) =>
    JSON.parse((await ws.dogu(['run', ...words], { input })).stdout);

  expect(
    await run(['echo-args', '--name', '007', '--no-dry-run', '--ids', '1', '--ids=2']),
  ).toEqual({ name: '007', count: 1, dry_run: false, ids: [1, 2] });
  expect(await run(['echo_args', '--name', '--'])).toMatchObject({ name: '--' });
  expect(await run(['echo_args', '--name', '--version'])).toMatchObject({ name: '--version' });
  expect(await run(['echo_args', '{"name": "길동"}'])).toMatchObject({ name: '길동' });
  expect(await run(['echo_args', '-'], '\ufeff{"name": ""}\r\n')).toMatchObject({ name: '' });
  expect(await run(['clash', '--help', 'me', '--json'])).toEqual({ help: 'me', json: true });
});

test('in a pipe, a failure is the error JSON and exit 1; wrong usage is exit 2', async () => {
  const ws = workspace(TOOLS);
  for (const [words, code, text] of [
    [['fail'], 'tool_failed', 'disk on fire'],
    [['echo_arg'], 'unknown_tool', 'echo_args'],
    [['echo_args', '--nmae', 'x'], 'invalid_arguments', 'Did you mean'],
    [['echo_args'], 'invalid_arguments', 'name'],
    [['echo_args', '{broken'], 'invalid_arguments', 'JSON'],
  ] as const) {
    const result = await ws.dogu(['run', ...words]);
    expect(result).toMatchObject({ code: 1, stderr: '', stdout: expect.stringContaining(text) });
    expect(JSON.parse(result.stdout).error.code).toBe(code);
  }
  const flood = await ws.exec('sh', ['-c', 'yes 2>/dev/null | dogu run echo_args -']);
  expect(JSON.parse(flood.stdout).error.code).toBe('too_large');
  expect(await ws.dogu(['run', 'echo_args', '길동'])).toMatchObject({ code: 2, stdout: '' });
  expect(await ws.dogu(['run'])).toMatchObject({ code: 2, stdout: '' });
});

test('--help comes from the schema, and its example works as written', async () => {
  const ws = workspace(TOOLS);
  const { stdout } = await ws.dogu(['run', 'echo_args', '--help']);
  expect(stdout).toMatch(/--name <string> +받는 사람의 이름. \(required\)/);
  expect(stdout).toContain('--[no-]dry-run');
  expect(stdout).toContain('one of: low, high');
  expect(stdout).not.toContain('\x1b');
  const example = await ws.exec('sh', ['-c', stdout.split('Examples:')[1]]);
  expect(JSON.parse(example.stdout)).toEqual({ name: "it's", count: 2, dry_run: false });
});

test('a terminal gets progress, time and readable JSON, and stdin is left alone', async () => {
  const ws = workspace(TOOLS);
  const { text, raw } = await onTerminal(ws, ['dogu', 'run', 'big']).done;
  expect(text).toMatch(
    /^step one\n{\n {2}"id": 12345678901234567890,\n {2}"price": 1.10\n}\n✓ big/,
  );
  expect(raw).toContain('\x1b[32m');
  expect(raw).not.toContain('\x1b[2J');

  const failed = await onTerminal(ws, ['dogu', 'run', 'fail'], { NO_COLOR: '1' }).done;
  expect(failed.code).toBe(1);
  expect(failed.text).toMatch(/^disk on fire\n✗ fail tool_failed .*\n.*exit code 3.*\n$/);
  expect(failed.raw.replaceAll('\x1b[K', '')).not.toContain('\x1b');
});

test('a terminal is asked for a missing argument', async () => {
  const terminal = onTerminal(workspace(TOOLS), ['dogu', 'run', 'echo_args']);
  await terminal.shows('받는 사람의 이름');
  terminal.type('길동\r');
  expect((await terminal.done).text).toContain('"name": "길동"');
});

test('Ctrl-C leaves no process', async () => {
  const ws = workspace(TOOLS);
  const terminal = onTerminal(ws, ['dogu', 'run', 'slow']);
  await terminal.shows('started');
  terminal.type('\x03');
  expect((await terminal.done).code).toBe(130);
  const state = () => ws.exec('ps', ['-o', 'stat=', '-p', ws.read('pid').trim()]);
  await expect.poll(async () => (await state()).stdout.trim()).toMatch(/^(Z.*)?$/);
});

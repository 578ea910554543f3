import { existsSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { expectEnded, has, host, pidsIn, py, runnerFolder, sh, ts } from '../support/host.ts';

const TOOLS = {
  'who.ts': ts('return { worker: process.pid, dogu: process.ppid };'),
  'snake.py': py('snake', 'return os.getpid()', { top: 'import os' }),
  'count.sh': sh('echo >> runs; wc -l < runs'),
};

test('functions stay warm, in a private folder outside the project', async () => {
  const { ws, call } = await host(TOOLS, { path: 'runner' });
  await call('snake');
  const first = [await call('who'), await call('snake')];
  for (let round = 0; round < 12; round += 1)
    expect([await call('who'), await call('snake')]).toEqual(first);
  expect(statSync(dirname(runnerFolder(ws))).mode & 0o777).toBe(0o700);
  expect((await ws.exec('find', ['.', '!', '-type', 'f', '!', '-type', 'd'])).stdout).toBe('');
});

test('a runner that is killed, stopped or switched off costs no call', async () => {
  const { ws, write, discover, call } = await host(TOOLS, { path: 'runner' });
  const { dogu, worker } = await call('who');
  process.kill(dogu, 'SIGSTOP');
  expect(await call('count')).toBe(1);
  write({ '/.dogu/config.json': '{ "runner": false }' });
  expect((await call('who')).dogu).not.toBe(dogu);
  expect(await call('count')).toBe(2);
  process.kill(dogu, 'SIGKILL');
  expect(await call('count')).toBe(3);
  await expectEnded([worker]);
  await expect.poll(() => runnerFolder(ws)).toBeUndefined();
  await discover();
  expect((await call('who')).worker).not.toBe((await call('who')).worker);
});

test('a runner leaves no folder, though launchers are still claiming slots in it', async () => {
  const { ws, call } = await host(TOOLS, { path: 'runner' });
  const { dogu } = await call('who');
  const folder = runnerFolder(ws);
  const claim = `n=0; while [ $n -lt 20000 ] && true > $0/$n.late; do
    n=$((n + 1)); [ $n != 200 ] || kill -KILL $1
  done`;
  await ws.exec('sh', ['-c', claim, folder, `${dogu}`]);
  const left = () => (existsSync(dirname(folder)) ? readdirSync(dirname(folder)) : []).join();
  await expect.poll(left).not.toContain(basename(folder).slice(2));
});

test('a dead runner whose folder is still there costs no call', async () => {
  const { ws, call } = await host(TOOLS);
  const folder = `/tmp/dogu-${process.pid}/1-dead`;
  await ws.exec('sh', [
    '-c',
    'umask 77; mkdir -p $0 && mkfifo $0/0.request $0/0.reply && ln -s "$PWD" $0/project',
    folder,
  ]);
  expect([await call('count'), await call('count')]).toEqual([1, 2]);
  rmSync(folder, { recursive: true });
});

test('without cat, the call is made in a fresh process', async () => {
  const env = {};
  const { ws, discover, call } = await host(
    { 'echo.ts': ts('return { n };', { params: '{ n }: { n: number }' }) },
    { env },
  );
  env.PATH = ws.bin;
  await discover();
  await expect.poll(() => runnerFolder(ws)).toBeDefined();
  expect(await call('echo', { n: 1 })).toEqual({ n: 1 });
});

test('it serves only its own host, project and environment', async () => {
  const env = { STAGE: '1' };
  const { ws, call } = await host(
    { ...TOOLS, 'stage.sh': sh('echo $STAGE', '@env STAGE') },
    { path: 'runner', env },
  );
  const { dogu } = await call('who');
  const other = await host(TOOLS, { path: 'runner', env });
  expect((await other.call('who')).dogu).not.toBe(dogu);
  expect(
    JSON.parse((await ws.exec('sh', ['-c', '.dogu/gemini who; :'], { env })).stdout).dogu,
  ).not.toBe(dogu);
  expect((await call('who')).dogu).toBe(dogu);
  env.STAGE = '2';
  expect(await call('stage')).toBe(2);
});

test('a second discovery replaces the runner, which first finishes its calls', async () => {
  const { ws, write, discover, call } = await host(
    { ...TOOLS, 'slow.sh': sh('echo $$ > pids; until [ -e go ]; do sleep 0.05; done; seq 1000') },
    { path: 'runner' },
  );
  const { dogu, worker } = await call('who');
  const old = runnerFolder(ws);
  const slow = call('slow');
  await pidsIn(ws, 'pids');
  await discover();
  await expect.poll(() => runnerFolder(ws) ?? old).not.toBe(old);
  write({ '/go': '' });
  expect((await slow).output).toMatch(/\n1000\n$/);
  await expectEnded([dogu, worker]);
  await expect.poll(() => readdirSync(dirname(old))).not.toContain(old.split('/').at(-1));
});

test.runIf(has('bash'))('the launcher also works where sh is bash', async () => {
  const { ws } = await host(TOOLS);
  symlinkSync('/bin/bash', join(ws.bin, 'sh'));
  const run = async (...args: string[]) =>
    JSON.parse((await ws.exec('sh', ['.dogu/gemini', ...args])).stdout);
  expect(await run()).toHaveLength(3);
  await expect.poll(() => runnerFolder(ws)).toBeDefined();
  const first = await run('who');
  expect([await run('who'), await run('who')]).toEqual([first, first]);
  expect((await run('nobody')).error.code).toBe('unknown_tool');
});

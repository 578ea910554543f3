import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createPool } from '../../src/call/worker/pool.ts';
import { expectEnded } from '../support/host.ts';
import { repository, workspace } from '../support/workspace.ts';

test('a worker ends when it has been idle, and the next call gets a new one', async () => {
  const ws = workspace({ 'pid.mjs': 'export default () => process.pid;' });
  const pool = createPool(100);
  onTestFinished(() => pool.close());
  const spec = {
    name: 'pid',
    words: [process.execPath, join(repository, 'dist/worker.cjs')],
    env: {},
    cwd: ws.root,
    setup: { file: ws.path('pid.mjs'), url: ws.path('pid.mjs'), function: 'default' },
  };
  async function call() {
    let reply = '';
    const sinks = { stdout() {}, stderr() {}, reply: (data) => (reply += data) };
    const { ended } = await pool.run(spec, '{}', sinks);
    expect(await ended).toEqual({ reply: 'json' });
    return Number(reply);
  }
  const first = await call();
  await expectEnded([first]);
  expect(await call()).not.toBe(first);
});

import { cpSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, workspace } from '../support/workspace.ts';

test('compiled code is kept beside the install alone, and replaced when V8 refuses it', async () => {
  const ws = workspace({ '.dogu/.keep': '' });
  const dist = join(ws.base, 'dist');
  cpSync(join(repository, 'dist'), dist, {
    recursive: true,
    filter: (file) => !file.includes('.cache'),
  });
  const caches = () =>
    readdirSync(ws.base, { recursive: true }).filter((file) => file.endsWith('.cache'));
  async function serve() {
    const input = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
    const { stdout, stderr } = await ws.exec('node', [join(dist, 'dogu.cjs'), 'serve'], { input });
    expect([JSON.parse(stdout).result, stderr]).toEqual([{ tools: [] }, '']);
  }

  await serve();
  expect(caches()).toEqual([expect.stringMatching(/^dist.serve\.cjs\./)]);
  const cache = join(ws.base, caches()[0]);
  const { ino } = statSync(cache);
  await serve();
  expect(statSync(cache).ino).toBe(ino);

  writeFileSync(cache, 'from another Node');
  await serve();
  expect(statSync(cache).size).toBeGreaterThan(10_000);
});

import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from './support/workspace.ts';

async function project() {
  const ws = workspace({ 'data/file': 'x' });
  await ws.dogu(['init']);
  const size = async (path) =>
    JSON.parse((await ws.dogu(['run', 'check_size', '--path', path])).stdout);
  return { ws, size };
}

test('check_size gives apparent sizes in steps of 1,024', async () => {
  const { ws, size } = await project();
  const sizes = { 0: '0.00 B', 1023: '1023.00 B', 1024: '1.00 KB', 5368709120: '5.00 GB' };
  for (const [bytes, size_human] of Object.entries(sizes)) {
    truncateSync(ws.path('data/file'), Number(bytes));
    expect(await size('data')).toMatchObject({ size_bytes: Number(bytes), size_human });
  }
});

test('check_size reports what it cannot read, and counts the rest', async () => {
  const { ws, size } = await project();
  // Root reads whatever the modes say, but nobody can name a path of this length.
  await ws.exec('mkdir', ['-p', `data/deep${`/${'x'.repeat(200)}`.repeat(21)}`]);
  const result = await size('data');
  await ws.exec('rm', ['-r', 'data/deep']);
  expect(result).toMatchObject({
    size_bytes: 1,
    unreadable_count: 1,
    unreadable: [expect.stringContaining(ws.path('data/deep'))],
  });
});

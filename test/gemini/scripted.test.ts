import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discovered, gemini } from '../support/gemini.ts';
import { repository, workspace } from '../support/workspace.ts';

function recipe() {
  const ws = workspace();
  cpSync(join(repository, 'test/fixtures/recipe'), ws.root, { recursive: true });
  return ws;
}

test('plays single, parallel and computed turns through the real Gemini CLI', async () => {
  const ws = recipe();
  const settings = '// mine\n{ "ui": { "hideTips": true } }\n';
  ws.write({
    '~/.gemini/settings.json': settings,
    '.gemini/settings.json': ws
      .read('.gemini/settings.json')
      .replace('python3 bin/call_tool.py', './call'),
    call: '#!/bin/sh\n[ $1 = say_hello ] && sleep 0.3\nexec python3 bin/call_tool.py "$1"\n',
    'note.txt': '길동',
  });
  chmodSync(ws.path('call'), 0o755);

  const { code, offered, responses, requests, stdout } = await gemini(ws, [
    { name: 'read_file', args: { file_path: 'note.txt' } },
    ([note]) => [
      discovered('say_hello', { name: note.output }),
      discovered('check_size', { path: 'note.txt' }),
    ],
  ]);

  expect([code, stdout.trim()]).toEqual([0, 'Done.']);
  expect(offered.map(({ name }) => name)).toContain('discovered_tool_say_hello');
  expect(responses.slice(1).map(({ output }) => JSON.parse(output))).toMatchObject([
    { message: 'Hello, 길동! Welcome to Gemini CLI Tools.' },
    { size_bytes: 6 },
  ]);
  expect(requests).toHaveLength(3);
  expect(ws.read('~/.gemini/settings.json')).toBe(settings);
});

test('the hand-written recipe fails as it stands: its call command has an argument', async () => {
  const { responses } = await gemini(recipe(), [discovered('say_hello', { name: '길동' })]);
  expect(responses[0].error).toContain('ENOENT');
});

test('a turn that throws fails the session', async () => {
  const turn = () => Promise.reject(new Error('no such turn'));
  await expect(gemini(workspace(), [turn])).rejects.toThrow('no such turn');
});

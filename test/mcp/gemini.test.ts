import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { gemini } from '../support/gemini.ts';
import { workspace } from '../support/workspace.ts';
import { PNG, script } from './client.ts';

test('Gemini CLI shows its model whole results and images, and takes in a new tool', async () => {
  const ws = workspace({
    '.gemini/settings.json': '{"mcpServers": {"dogu": {"command": "dogu", "args": ["serve"]}}}',
    '.dogu/tools/greet.ts': `/** Greets. */
      export default ({ name }: { name: string }) => {
        console.error('working');
        return { hello: name };
      };`,
    '.dogu/tools/say.sh': script('printf %s "$ARG_JSON"', '@param {string} json'),
    '.dogu/tools/fail.sh': script('echo 고장 >&2; exit 3'),
    'chart.png': PNG,
  });
  const results = ['[1,2]', '42', 'null', '{"id":12345678901234567890}', '[1.10]'];
  const tool = (name, args = {}) => ({ name: `mcp_dogu_${name}`, args });
  const { offered, responses, requests } = await gemini(ws, [
    tool('greet', { name: '길동' }),
    results.map((json) => tool('say', { json })),
    tool('fail'),
    async () => {
      ws.write({ '.dogu/tools/late.sh': script('echo arrived') });
      // The host gives no sign of having read the list again.
      await expect.poll(() => ws.read('.dogu/cache/catalog.json')).toContain('late.sh');
      await sleep(2000);
      return tool('say', { json: '{"attachments":["chart.png"]}' });
    },
    tool('late'),
  ]);

  expect(offered.find(({ name }) => name === 'mcp_dogu_greet')).toMatchObject({
    description: 'Greets.',
    parametersJsonSchema: { properties: { name: { type: 'string' } }, required: ['name'] },
  });
  const shown = (text) => ({ output: expect.stringContaining(text) });
  expect(responses).toMatchObject([
    shown('{"hello":"길동"}'),
    ...results.map(shown),
    { error: expect.stringContaining('고장') },
    shown('{"attachments":["chart.png"]}'),
    shown('arrived'),
  ]);
  expect(requests.at(-1)).toContain(PNG.toString('base64'));
});

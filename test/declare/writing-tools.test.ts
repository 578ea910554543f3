import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, workspace } from '../support/workspace.ts';

test('every file in docs/writing-tools.md is a tool whose @example passes', async () => {
  const page = readFileSync(join(repository, 'docs/writing-tools.md'), 'utf8');
  const files = [...page.matchAll(/^```\w+ title="(.+)"\n([^]*?)^```$/gm)];
  expect(files).toHaveLength(page.match(/^```\w/gm).length);
  const { dogu } = workspace({
    'notes.txt': 'green tea\nmore tea\n',
    ...Object.fromEntries(files.map(([, name, text]) => [`.dogu/tools/${name}`, text])),
  });
  const names = [...new Set(files.map(([, name]) => name.split('.')[0]))].sort();

  const { tools, problems } = JSON.parse((await dogu(['list', '--json'])).stdout);
  expect({ problems, names: tools.map(({ name }) => name) }).toEqual({ problems: [], names });
  const { code, stdout } = await dogu(['test']);
  expect(code, stdout).toBe(0);
  for (const name of names) expect(stdout).toContain(name);
});

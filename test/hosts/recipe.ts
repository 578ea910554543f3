import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { repository, workspace } from '../support/workspace.ts';

export const SETTINGS = '.gemini/settings.json';

/** A workspace whose project is the hand-written recipe. */
export function recipe() {
  const ws = workspace();
  cpSync(join(repository, 'test/fixtures/recipe'), ws.root, { recursive: true });
  return ws;
}

/** A shell tool that prints its own name. */
export function script(name: string, ...tags: string[]) {
  const header = [`The tool ${name}.`, ...tags].map((line) => `# ${line}\n`).join('');
  return { [`.dogu/tools/${name}.sh`]: `#!/bin/sh\n${header}echo ${name}\n` };
}

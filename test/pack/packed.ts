import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { repository, type Workspace, workspace } from '../support/workspace.ts';

export const SKILL = '.agents/skills/kit';

export const starters = Object.fromEntries(
  ['say_hello.ts', 'check_size.ts'].map((name) => [
    `.dogu/tools/${name}`,
    readFileSync(join(repository, 'templates/starters', name), 'utf8'),
  ]),
);

export const GREETING = { message: 'Hello, 길동! Welcome to Gemini CLI Tools.' };

/** Runs dogu, and expects it to succeed. */
export async function succeed(ws: Workspace, ...args: string[]) {
  const { code, stdout, stderr } = await ws.dogu(args);
  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' });
  return stdout;
}

/** Runs dogu, expects it to fail, and gives its message. */
export async function refusal(ws: Workspace, ...args: string[]) {
  const { code, stderr } = await ws.dogu(args);
  expect(code).toBe(1);
  return stderr;
}

/** Another machine: it has no dogu, and gets only the pack. The author's project is deleted. */
export function elsewhere(author: Workspace, from = SKILL, to = '~/.agents/skills/kit') {
  const ws = workspace();
  rmSync(join(ws.bin, 'dogu'));
  ws.env.PATH = `${ws.bin}:/usr/bin:/bin`;
  mkdirSync(ws.path(`${to}/..`), { recursive: true });
  cpSync(author.path(from), ws.path(to), { recursive: true });
  rmSync(author.root, { recursive: true });
  const run = (args: string[], options?: Parameters<Workspace['exec']>[2]) =>
    ws.exec('node', [ws.path(`${to}/scripts/run.mjs`), ...args], options);
  const call = async (...args: string[]) => JSON.parse((await run(args)).stdout);
  return { ...ws, run, call };
}

/** Each file below a folder, with its bytes as Latin-1 text. */
export function snapshot(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );
}

export function frontMatter(text: string) {
  return text.split('---')[1];
}

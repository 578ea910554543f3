import { expect } from 'vitest';
import { declareFiles } from '../../src/declare/declare.ts';
import { workspace } from '../support/workspace.ts';

type Files = Record<string, string | Uint8Array>;

/** Declares `tools` in one batch. Gives each one's declaration or problem, with its sources. */
export async function declare(tools: Files, others: Files = {}) {
  const space = workspace({ ...tools, ...others });
  const names = Object.keys(tools);
  const all = await declareFiles(names.map(space.path));
  const entries = all.map((one, at) => {
    const sources = one.sources.map((source) => source.replace(`${space.root}/`, ''));
    return [names[at], { ...one.declaration, problem: one.problem, sources }];
  });
  return Object.fromEntries(entries);
}

export async function declareOne(name: string, text: string | Uint8Array, others: Files = {}) {
  return (await declare({ [name]: text }, others))[name];
}

/** `LINE: MESSAGE`, or what was declared where a problem was due. */
export function problemOf({ problem, inputSchema }) {
  return problem ? `${problem.line}: ${problem.message}` : JSON.stringify(inputSchema);
}

/** A TypeScript tool with this parameter. */
export const tool = (parameter: string, above = '') =>
  `${above}\n/** Do it. */\nexport default function (${parameter}) {}\n`;

/** Declares a file for each case in one batch, and compares what `pick` gives. */
export async function check(cases, extension: string, pick, others = {}) {
  const name = (at: number) => `t${at}.${extension}`;
  const all = await declare(
    Object.fromEntries(cases.map(([text], at) => [name(at), text])),
    others,
  );
  for (const [at, [text, expected]] of cases.entries()) {
    const found = all[name(at)];
    if (expected instanceof RegExp) expect.soft(problemOf(found), text).toMatch(expected);
    else expect.soft(found.problem ?? pick(found), text).toEqual(expected);
  }
}

export const commented = (text: string, mark = '# ') => text.replace(/^/gm, mark);

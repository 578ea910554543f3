import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import type { Problem } from '../tool/problem.ts';
import { bold, mark } from './colour.ts';
import { oneLine, plain, plainJson } from './plain.ts';

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** For what is about the output, not part of it, so that a pipe does not get it. */
export function printAside(...lines: string[]): void {
  const text = `${lines.join('\n')}\n`;
  process.stderr.write(process.stderr.isTTY ? text : plain(text));
}

export function printJson(value: unknown): void {
  print(plainJson(JSON.stringify(value, undefined, 2)));
}

/** A path as a person would type it here. */
export function shortPath(file: string): string {
  for (const [base, prefix] of [
    [process.cwd(), ''],
    [homedir(), `~${sep}`],
  ] as const) {
    const below = relative(base, file);
    if (below.split(sep)[0] !== '..' && !isAbsolute(below)) return prefix + below || '.';
  }
  return file;
}

export function problemLine({ file, line, message }: Problem): string {
  return `${mark.fault} ${bold(place(file, line))} ${plain(message)}`;
}

export function place(file: string, line: number): string {
  return `${oneLine(shortPath(file))}:${line}`;
}

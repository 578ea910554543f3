import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import { styleText } from 'node:util';
import stringWidth from 'string-width';
import type { Problem } from '../tool/problem.ts';

const colourful = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

function painter(format: Parameters<typeof styleText>[0]): (text: string) => string {
  return (text) => (colourful ? styleText(format, text, { validateStream: false }) : text);
}

export const bold = painter('bold');
export const dim = painter('dim');
export const red = painter('red');
export const green = painter('green');
export const yellow = painter('yellow');
export const cyan = painter('cyan');

export const mark = { ok: green('✓'), fault: red('✗'), note: yellow('!') };

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** Rows as lines with aligned columns. Widths are terminal cells, so Korean lines up too. */
export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [at, cell] of row.slice(0, -1).entries()) {
      widths[at] = Math.max(widths[at] ?? 0, stringWidth(cell));
    }
  }
  const pad = (cell: string, at: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell)));
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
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
  return `${mark.fault} ${bold(`${shortPath(file)}:${line}`)} ${message}`;
}

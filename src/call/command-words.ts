import { CallError } from '../tool/outcome.ts';
import type { Json, JsonObject, Schema } from '../tool/schema.ts';
import type { Template, Word } from '../tool/tool.ts';

/** The program and its arguments for one call of a command tool. `args` are already valid. */
export function commandWords(template: Template, args: JsonObject, schema: Schema): string[] {
  const words: string[] = [];
  let optionsEnded = false;
  for (const group of template) {
    const filled = group.map((word) => fill(word, args));
    if (filled.some((copies) => copies.length === 0)) continue;
    for (const pieces of filled.flat()) {
      if (!optionsEnded) refuseOption(pieces, schema);
      const word = pieces.map(({ text }) => text).join('');
      if (word === '--' && pieces.every(({ argument }) => !argument)) optionsEnded = true;
      words.push(word);
    }
  }
  return words;
}

/** A stretch of a word: the author's own text, or an argument's value. */
interface Piece {
  text: string;
  argument?: string;
  value?: Json;
}

/** A word's copies: none where a value is absent, and one for each item of a list. */
function fill(word: Word, args: JsonObject): Piece[][] {
  let copies: Piece[][] = [[]];
  for (const part of word) {
    const pieces =
      typeof part === 'string' ? [{ text: part }] : piecesOf(part.argument, word, args);
    copies = copies.flatMap((copy) => pieces.map((piece) => [...copy, piece]));
  }
  return copies;
}

function piecesOf(argument: string, word: Word, args: JsonObject): Piece[] {
  const given = Object.hasOwn(args, argument) ? args[argument] : undefined;
  if (given === undefined || given === null) return [];
  if (typeof given === 'boolean' && word.length === 1) {
    return given ? [{ text: `--${argument.replaceAll('_', '-')}` }] : [];
  }
  return (Array.isArray(given) ? given : [given]).map((value) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (text.includes('\0')) {
      const message = `"${argument}" holds a NUL character, which no program can take. Remove it.`;
      throw new CallError('invalid_arguments', message);
    }
    return { text, argument, value };
  });
}

function refuseOption(pieces: Piece[], schema: Schema): void {
  const [first] = pieces;
  const leading = pieces.find(({ text }) => text !== '');
  if (!first?.argument || !leading?.text.startsWith('-')) return;
  if (leading.argument === undefined) {
    if (isAuthors(first, schema)) return;
    const message = `"${first.argument}" must not be empty: the command would read the rest of its word as an option.`;
    throw new CallError('invalid_arguments', message);
  }
  if (typeof leading.value === 'number' || isAuthors(leading, schema)) return;
  const message = `"${leading.argument}" must not start with "-": the command would read it as an option. Give a plain value.`;
  throw new CallError('invalid_arguments', message);
}

/** Whether the tool's author wrote this very value, as a choice or as the default. */
function isAuthors({ argument = '', value = null }: Piece, schema: Schema): boolean {
  const written = (part: Schema): Json[] => [
    ...(part.enum ?? []),
    ...[part.default ?? []].flat(),
    ...[part.items ?? [], part.anyOf ?? [], part.oneOf ?? []].flat().flatMap(written),
  ];
  return written(schema.properties?.[argument] ?? {}).includes(value);
}

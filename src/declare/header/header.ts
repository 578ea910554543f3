import type { Schema } from '../../tool/schema.ts';
import type { Declaration } from '../../tool/tool.ts';
import { Fault } from '../fault.ts';
import { type Param, readParam } from './params.ts';
import { readSettings, type Settings } from './settings.ts';
import { type Line, splitTags, type Tag } from './tags.ts';

/** All of a declaration but how it runs. */
export type Described = Omit<Declaration, 'program'>;

export interface Header {
  line: number;
  prose: Line[];
  params: Param[];
  commands: Tag[];
  settings: Settings;
}

/** Reads a comment. `outer` is the file's header, whose tags count for its function too. */
export function readHeader(lines: Line[], outer: Line[] = []): Header {
  const own = splitTags(lines);
  const taken = new Set(lines.map(({ line }) => line));
  const file = splitTags(outer.filter(({ line }) => !taken.has(line)));
  const tags = [...file.tags.filter(({ name }) => name !== 'param'), ...own.tags];
  return {
    line: lines[0]?.line ?? 1,
    prose: paragraphs(own.prose) ? own.prose : file.prose,
    params: tags.filter(({ name }) => name === 'param').map(readParam),
    commands: tags.filter(({ name }) => name === 'command'),
    settings: readSettings(tags),
  };
}

/** Joins a header and its arguments. `fix` tells where this kind of file keeps its description. */
export function declared(header: Header, inputSchema: Schema, fix: string): Described {
  const description = paragraphs(header.prose);
  if (!description) throw new Fault(header.line, `This tool has no description. ${fix}`);
  for (const name of Object.keys(inputSchema.properties ?? {})) checkName(name, header.line);
  return { description, inputSchema, ...header.settings };
}

export function refuseCommand({ commands: [command] }: Header): void {
  if (command) {
    throw new Fault(command.line, '@command works only in a NAME.tool file. Move it to one.');
  }
}

/** Prose as text, with the indent that its lines share removed. */
export function paragraphs(lines: Line[]): string {
  const rows = lines.map(({ text }) => text.trimEnd());
  // A comment's first line starts right after its mark, whatever the indent of the others.
  const indents = rows.slice(1).flatMap((row) => (row ? [row.search(/\S/)] : []));
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const [first = '', ...rest] = rows;
  return [first, ...rest.map((row) => row.slice(margin))]
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** One name that a model's API refuses makes it refuse every request. */
function checkName(name: string, line: number): void {
  if (name === 'wait_for_previous') {
    throw new Fault(line, `Gemini CLI keeps the argument "${name}" for itself. Rename it.`);
  }
  if (!/^[\w.-]{1,64}$/.test(name)) {
    throw new Fault(
      line,
      `"${name}" cannot be an argument's name: use at most 64 ASCII letters, digits and _.`,
    );
  }
}

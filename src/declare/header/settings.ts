import { DEFAULT_TIMEOUT_SECONDS } from '../../tool/limits.ts';
import { isObject, type Json } from '../../tool/schema.ts';
import type { Declaration, Example, Variable } from '../../tool/tool.ts';
import { Fault } from '../fault.ts';
import type { Tag } from './tags.ts';

export type Settings = Omit<Declaration, 'description' | 'inputSchema' | 'program'>;

/** Node's timers hold no more than 2^31 milliseconds. */
const LONGEST_TIMEOUT = 2_000_000;

/** What the tags say, `@param` and `@command` aside. */
export function readSettings(tags: Tag[]): Settings {
  const named = (...names: string[]): Tag[] => tags.filter(({ name }) => names.includes(name));
  return {
    readonly: named('readonly').map(readonly).includes(true),
    timeout: timeout(named('timeout')),
    variables: merged(named('env', 'secret').flatMap(variables)),
    requires: [...new Set(named('requires').flatMap(programs))],
    exitCodes: [...new Set(named('exit').flatMap(exitCodes))].filter((code) => code !== 0),
    examples: named('example').map(example),
  };
}

/** `@readonly false` must never count as the author's word that nothing changes. */
function readonly({ text, line }: Tag): boolean {
  if (/^(true|false)?$/i.test(text)) return text.toLowerCase() !== 'false';
  throw new Fault(line, `@readonly takes no value. Move "${text}" to the description.`);
}

function timeout([tag, second]: Tag[]): number {
  if (!tag) return DEFAULT_TIMEOUT_SECONDS;
  if (second) throw new Fault(second.line, '@timeout is given twice. Keep one.');
  const seconds = Number(/^(\d*\.?\d+) ?(s|secs?|seconds?)?$/i.exec(tag.text)?.[1]);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT) return seconds;
  throw new Fault(
    tag.line,
    `@timeout takes seconds, above 0 and up to ${LONGEST_TIMEOUT}, not "${tag.text}". Write it like: @timeout 30`,
  );
}

function variables(tag: Tag): Variable[] {
  const sample = 'API_TOKEN, or [API_TOKEN] if it is optional';
  // After the first name, a word in lower case is prose and no variable.
  const [first = '', ...others] = words(tag, /^([A-Za-z_]\w*|\[[A-Za-z_]\w*\])$/, sample);
  const prose = others.find((word) => /^[A-Z]?[a-z]+$/.test(word));
  if (prose) throw misplaced(tag, prose, sample);
  return [first, ...others].map((word) => ({
    name: word.replace(/[[\]]/g, ''),
    secret: tag.name === 'secret',
    optional: word.startsWith('['),
  }));
}

function merged(all: Variable[]): Variable[] {
  const byName = new Map<string, Variable>();
  for (const { name, secret, optional } of all) {
    const known = byName.get(name) ?? { secret, optional };
    byName.set(name, {
      name,
      secret: secret || known.secret,
      optional: optional && known.optional,
    });
  }
  return [...byName.values()];
}

function programs(tag: Tag): string[] {
  return words(tag, /^[\w./][\w./+-]*$/, 'git jq');
}

function exitCodes(tag: Tag): number[] {
  return words(tag, /^(1?\d?\d|2[0-4]\d|25[0-5])$/, '1 2').map(Number);
}

/** A tag's words, parted by spaces or commas. A remark may follow two spaces, ` - ` or ` # `. */
function words(tag: Tag, form: RegExp, sample: string): string[] {
  const [list = '', ...rest] = tag.text.split(/\s[-#–—]\s/)[0]?.split(/ {2,}|\t/) ?? [];
  const split = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
  const remark = rest.findIndex((part) => !split(part).every((word) => isValue(word, form)));
  const all = [list, ...rest.slice(0, remark < 0 ? undefined : remark)].flatMap(split);
  const bad = all.length === 0 ? '' : all.find((word) => !form.test(word));
  if (bad !== undefined) throw misplaced(tag, bad, sample);
  return all;
}

function isValue(word: string, form: RegExp): boolean {
  return form.test(word) && !/^[A-Z][a-z]+\.?$|\.$/.test(word);
}

function misplaced({ name, line }: Tag, word: string, sample: string): Fault {
  const cause = word ? `cannot take "${word}"` : 'has no value';
  return new Fault(line, `@${name} ${cause}. Write it like: @${name} ${sample}`);
}

function example({ text, line }: Tag): Example {
  const arrow = [...text.matchAll(/"(?:\\.|[^"\\])*"|=>/g)].find(([token]) => token === '=>');
  const parse = (json: string, side: string): Json => {
    try {
      return JSON.parse(json) as Json;
    } catch {
      throw new Fault(
        line,
        `The ${side} of this @example must be JSON, with double quotes. Write it like: @example {"name": "a"} => {"ok": true}`,
      );
    }
  };
  const args = parse(text.slice(0, arrow?.index).trim() || (arrow ? '{}' : ''), 'arguments');
  if (!isObject(args)) {
    throw new Fault(line, 'The arguments of an @example are a JSON object, such as {"name": "a"}.');
  }
  return { args, ...(arrow && { result: parse(text.slice(arrow.index + 2), 'result') }), line };
}

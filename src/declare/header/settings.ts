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
  return values(tag, /^([A-Za-z_]\w*|\[[A-Za-z_]\w*\])$/, sample).map((word) => ({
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
  return values(tag, /^[\w./][\w./+-]*$/, 'git jq');
}

function exitCodes(tag: Tag): number[] {
  return values(tag, /^(1?\d?\d|2[0-4]\d|25[0-5])$/, '1 2').map(Number);
}

/** A tag's values, parted by spaces or commas, up to the remark that may follow them. */
function values({ name, text, line }: Tag, form: RegExp, sample: string): string[] {
  const list = text.split(/\s[-#(–—]|: | {2,}(?=\S+ (?! ).*[a-z\P{ASCII}])/u)[0] ?? '';
  const words = list.split(/[\s,]+/).filter(Boolean);
  // Only a program's name looks like a word of prose.
  const prose = name === 'requires' ? /^\P{ASCII}/u : /^(\P{ASCII}|[A-Za-z]*[a-z][A-Za-z]*\.?$)/u;
  const end = words.findIndex((word, at) => at > 0 && prose.test(word));
  const all = words.slice(0, end < 0 ? undefined : end);
  const bad = all.find((word) => !form.test(word));
  if (all.length > 0 && bad === undefined) return all;
  const cause = bad ? `cannot take "${bad}"` : 'has no value';
  throw new Fault(line, `@${name} ${cause}. Write it like: @${name} ${sample}`);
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

import { distance } from 'fastest-levenshtein';
import { Fault } from '../fault.ts';

/** A line of a comment, without the comment's marks. */
export interface Line {
  text: string;
  line: number;
}

export interface Tag extends Line {
  name: string;
}

const ONE_LINE = ['readonly', 'timeout', 'env', 'secret', 'requires', 'exit'];
const OURS = [...ONE_LINE, 'param', 'example', 'command'];
const SYNONYMS = new Map([
  ['arg', 'param'],
  ['argument', 'param'],
]);
/** Other tools' tags that look like a slip for one of ours. */
const LOOKALIKES = new Set(
  'enum event emits exports end see since extends private parent remarks comment lint'.split(' '),
);

const TAG = /^\s*@([A-Za-z][\w-]*)(?::|(?=[\s{[]|$))\s*(.*)/s;
const BEFORE_TAG = new RegExp(`(?<=\\S)\\s+(?=@(?:${OURS.join('|')})(?:\\s|$))`);
const AFTER_SENTENCE = new RegExp(`^[^@]*[.!?]${BEFORE_TAG.source}`);

/** Parts a comment into its prose and its tags of ours. */
export function splitTags(lines: Line[]): { prose: Line[]; tags: Tag[] } {
  const prose: Line[] = [];
  const tags: Tag[] = [];
  let open: Tag | undefined;
  for (const { text, line } of lines.flatMap(oneTagEach)) {
    const [, typed, rest = ''] = TAG.exec(text) ?? [];
    if (typed === undefined) {
      if (text.trim() === '') open = undefined;
      if (open?.name === 'command' && /^\S/.test(text) && !open.text.endsWith('\\')) {
        throw new Fault(
          line,
          'Indent this line if it goes on with the @command, or else put an empty line above it.',
        );
      }
      if (open) open.text = `${open.text}\n${text.trim()}`.trim();
      else prose.push({ text, line });
      continue;
    }
    const name = canonical(typed);
    const tag = { name, text: rest.trim(), line };
    if (OURS.includes(name)) tags.push(tag);
    else if (!LOOKALIKES.has(name)) refuseSlip(typed, OURS, line);

    const isProse = ['description', 'desc', 'summary', 'brief'].includes(name);
    if (isProse) prose.push({ text: rest, line });
    open = isProse || ONE_LINE.includes(name) ? undefined : tag;
  }
  return { prose, tags };
}

export function hasOurTag(lines: Line[]): boolean {
  return lines.some(({ text }) => OURS.includes(canonical(TAG.exec(text)?.[1] ?? '')));
}

/** Stricter than `nearest`, because any tag that is not close to ours has to pass. */
export function refuseSlip(typed: string, known: string[], line: number): void {
  const name = typed.toLowerCase();
  const meant = known.find(
    (tag) =>
      distance(name, tag) <= (tag.length > 4 ? 2 : 1) ||
      name.split('').sort().join('') === tag.split('').sort().join('') ||
      name.startsWith(tag) ||
      (name.length >= 3 && tag.startsWith(name)),
  );
  if (meant) throw new Fault(line, `Unknown tag @${typed}. Did you mean @${meant}?`);
}

function canonical(typed: string): string {
  const name = typed.toLowerCase();
  return SYNONYMS.get(name) ?? name;
}

/** Tags share a line in a one-line comment, after a sentence, and after a tag that takes no free text. */
function oneTagEach({ text, line }: Line, _: number, all: Line[]): Line[] {
  const shared =
    all.length === 1 ||
    AFTER_SENTENCE.test(text) ||
    ONE_LINE.includes(canonical(TAG.exec(text)?.[1] ?? ''));
  return (shared ? text.split(BEFORE_TAG) : [text]).map((text) => ({ text, line }));
}

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { doguHome } from '../catalog/project.ts';
import { type Draft, read } from './settings/draft.ts';

/**
 * Removing dogu's keys cannot tell an empty `{}` from no file, or where a flat key stood. For such
 * files, this is the difference between what removal leaves and what the user had.
 */
interface Note {
  /** The hash of what removal leaves. Once the user edits the file, the rest no longer applies. */
  hash?: string;
  head?: number;
  middle?: string;
  tail?: number;
  origin?: Origin;
}

/** Where the adopted commands stood before dogu was connected. */
export type Origin = 'nested' | 'flat' | 'config';

/** Takes all that is dogu's out of a draft's settings. */
export type Removal = (draft: Draft) => void;

/** Edits settings so that removal, by way of this same function, gives back the original bytes. */
export function reversibly(draft: Draft, removal: Removal, edit: () => void): void {
  const original = removed(draft, removal);
  for (const [file, { text }] of original) {
    if (text !== read(draft, file)) original.set(file, { text: restore(draft, file, text) });
  }
  const before = new Map(draft);
  edit();
  const left = removed(draft, removal);
  for (const [file, { text }] of new Map(draft)) {
    if (text === read(before, file) || file.startsWith(notesFolder())) continue;
    const [wanted, bare] = [read(original, file), read(left, file)];
    if (bare !== text) {
      const difference = wanted === undefined || wanted === bare ? {} : between(bare ?? '', wanted);
      writeNote(draft, file, { origin: noteOn(draft, file).origin, ...difference });
    } else if (read(before, file) !== wanted) {
      // This edit took the last of dogu's keys out of the file.
      draft.set(file, { text: wanted });
      writeNote(draft, file, {});
    }
  }
}

export function originOf(draft: Draft, file: string): Origin {
  return noteOn(draft, file).origin ?? 'nested';
}

export function noteOrigin(draft: Draft, file: string, origin: Origin): void {
  if (origin !== originOf(draft, file)) writeNote(draft, file, { ...noteOn(draft, file), origin });
}

function removed(draft: Draft, removal: Removal): Draft {
  const copy = new Map(draft);
  removal(copy);
  return copy;
}

function restore(draft: Draft, file: string, bare: string | undefined): string | undefined {
  const { hash, head = 0, middle = '', tail = 0 } = noteOn(draft, file);
  const text = bare ?? '';
  return hash === hashOf(text)
    ? text.slice(0, head) + middle + text.slice(text.length - tail)
    : bare;
}

function between(bare: string, original: string): Note {
  const shorter = Math.min(bare.length, original.length);
  let [head, tail] = [0, 0];
  while (head < shorter && bare[head] === original[head]) head++;
  while (tail < shorter - head && bare.at(-1 - tail) === original.at(-1 - tail)) tail++;
  return { hash: hashOf(bare), head, middle: original.slice(head, original.length - tail), tail };
}

function noteOn(draft: Draft, file: string): Note {
  try {
    return { ...JSON.parse(read(draft, noteFile(file)) ?? '{}') };
  } catch {
    return {};
  }
}

function writeNote(draft: Draft, file: string, note: Note): void {
  const text = JSON.stringify(note);
  // A note may hold a piece of the user's settings.
  draft.set(noteFile(file), { text: text === '{}' ? undefined : text, mode: 0o600 });
}

export const notesFolder = (): string => join(doguHome(), 'originals');
const noteFile = (file: string): string => join(notesFolder(), `${hashOf(file)}.json`);
const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');

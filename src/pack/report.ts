import { wrap } from '../cli/layout.ts';
import { bold, dim, mark, shortPath } from '../cli/style.ts';
import type { Plan } from './folder.ts';

/** What was packed, what it needs, and what stayed behind. */
export function packLines(plan: Plan, changed: boolean, held: string): string[] {
  const folder = bold(shortPath(plan.folder));
  return [
    changed
      ? `${mark.ok} Packed ${held} in ${folder}`
      : `${mark.ok} ${folder} is up to date, with ${held}`,
    ...wrap(plan.requirements, '  ').map(dim),
    ...withheldLines(plan.withheld),
  ];
}

export function withheldLines(files: string[]): string[] {
  if (files.length === 0) return [];
  const shown = files.slice(0, 10).map((file) => `  ${shortPath(file)}`);
  return [
    `${mark.note} Left out, as private, ignored by git or outside the project:`,
    ...shown,
    ...(files.length > shown.length ? [`  and ${files.length - shown.length} more`] : []),
  ];
}

/** A path as a word of a shell command. */
export function pathWord(path: string): string {
  const short = shortPath(path);
  return /^[\p{L}\p{N}_./~-]+$/u.test(short) ? short : `'${path.replaceAll("'", `'\\''`)}'`;
}

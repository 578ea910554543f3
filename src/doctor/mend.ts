import { changesOf, commit, type Draft } from '../hosts/settings/draft.ts';
import { diagnose, type Section } from './diagnose.ts';
import type { Finding } from './finding.ts';

/** Mends what is safe to mend, and gives what is left. */
export async function mendAll(): Promise<{ mended: Finding[]; sections: Section[] }> {
  const mended: Finding[] = [];
  // One fault can hide the next, as settings that do not load hide a broken launcher.
  for (;;) {
    const sections = await diagnose();
    const due = sections.flatMap(({ findings }) => findings).filter(({ mend }) => mend);
    const fresh = due.filter(
      ({ check, file }) => !mended.some((done) => done.check === check && done.file === file),
    );
    if (fresh.length === 0) return { mended, sections };
    const draft: Draft = new Map();
    for (const { mend } of fresh) mend?.(draft);
    commit(changesOf(draft));
    mended.push(...fresh);
  }
}

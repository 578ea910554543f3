import { isAlive } from '../call/process/alive.ts';
import { openStore } from '../catalog/store.ts';
import type { Project } from '../tool/catalog.ts';
import { copiedFrom } from '../tool/dotenv.ts';

// Gemini CLI loads `.env` into its own environment once. After an edit, a fresh call could not tell
// such a copy from a variable that the user exported. So discovery notes their names, by host.

type Note = Record<string, string[]>;
const NOTE = 'env-copies';

export async function noteCopies(
  project: Project,
  host: number,
  dotenv?: string,
): Promise<string[]> {
  const copies = await copiedFrom(dotenv);
  const store = openStore(project);
  const note = store.read<Note>(NOTE);
  if (note || copies.length > 0) {
    const living = Object.entries(note ?? {}).filter(([pid]) => isAlive(Number(pid)));
    store.write(NOTE, { ...Object.fromEntries(living), [host]: copies });
  }
  return copies;
}

export function notedCopies(project: Project, host: number): string[] | undefined {
  return openStore(project).read<Note>(NOTE)?.[host];
}

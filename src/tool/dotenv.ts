import { join } from 'node:path';
import type { Project } from './catalog.ts';
import { readTextIfAny } from './text.ts';

export function dotenvFile({ root }: Project): string {
  return join(root, '.env');
}

/** A folder that is no project, or one that is not trusted, has none. */
export function dotenvText(project: Project): string | undefined {
  return project.folder && readTextIfAny(dotenvFile(project));
}

export async function parseDotenv(text: string | undefined): Promise<Record<string, string>> {
  return text ? (await import('dotenv')).parse(text) : {};
}

/** The variables of a `.env` that this process has too, with the same values. */
export async function copiedFrom(text: string | undefined): Promise<string[]> {
  const filed = await parseDotenv(text);
  return Object.keys(filed).filter((name) => process.env[name] === filed[name]);
}

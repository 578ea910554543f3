import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function findTsconfig(file: string): { file?: string; sources: string[] } {
  const sources: string[] = [];
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const candidate = join(folder, 'tsconfig.json');
    sources.push(candidate);
    if (existsSync(candidate)) return { file: candidate, sources };
  }
  return { sources };
}

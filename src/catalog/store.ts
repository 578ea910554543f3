import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CachePlace, makeCacheFolder } from '../tool/cache-folder.ts';
import { stampOf } from '../tool/stamp.ts';
import { COMPILER } from './compile/client.ts';

/** JSON values in the cache folder. Every failure is a miss: the cache is only ever a saving. */
export interface Store {
  read<T>(name: string): T | undefined;
  write(name: string, value: unknown): void;
}

/** `checksum` is the caller's choice, since loading zlib takes a fifth of discovery's own time. */
export function openStore(
  { root, cache }: CachePlace,
  checksum: (json: string | Buffer) => number = Buffer.byteLength,
): Store {
  // Ties each file to this install of dogu, so that one from an upgrade or a copy is not believed.
  const install = stampOf(COMPILER);
  const headerOf = (json: string | Buffer): string => `${install} ${checksum(json)}\n`;
  return {
    read<T>(name: string) {
      try {
        const bytes = readFileSync(join(cache, `${name}.json`));
        const body = bytes.subarray(bytes.indexOf('\n') + 1);
        const intact = bytes.toString('utf8', 0, bytes.length - body.length) === headerOf(body);
        return intact ? (JSON.parse(body.toString()) as T) : undefined;
      } catch {
        return undefined;
      }
    },
    write(name, value) {
      const file = join(cache, `${name}.json`);
      const json = JSON.stringify(value);
      const draft = `${file}.${Math.random().toString(36).slice(2)}`;
      try {
        makeCacheFolder({ root, cache });
        writeFileSync(draft, headerOf(json) + json, { mode: 0o600, flag: 'wx' });
        renameSync(draft, file);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOSPC') rmSync(draft, { force: true });
      }
    },
  };
}

import { appendFileSync, closeSync, constants, fstatSync, openSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { makeCacheFolder } from '../tool/cache-folder.ts';
import type { Project } from '../tool/catalog.ts';
import type { LogEntry } from '../tool/outcome.ts';

const FILE_BYTES = 2 * 2 ** 20;
const BURST_MS = 2;
const GATHER_MS = 20;
const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW } = constants;

/** The older file, then the one in use. */
export function logFiles({ cache }: Project): [string, string] {
  return [join(cache, 'log.1.jsonl'), join(cache, 'log.jsonl')];
}

export interface Log {
  add(entry: () => LogEntry): void;
  flush(): void;
}

/** An entry is written at once, except in a burst of calls, whose entries are written together. */
export function openLog(project: Project): Log {
  const [older, current] = logFiles(project);
  let entries: (() => LogEntry)[] = [];
  let timer: NodeJS.Timeout | undefined;
  let addedAt = 0;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    const lines = entries.map((entry) => `${JSON.stringify(entry())}\n`).join('');
    entries = [];
    try {
      if (lines) append(lines);
    } catch {
      // A call on a read-only disk works, and goes unlogged.
    }
  }

  function append(lines: string): void {
    makeCacheFolder(project);
    const fd = openSync(current, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
    try {
      appendFileSync(fd, lines);
      if (fstatSync(fd).size > FILE_BYTES) renameSync(current, older);
    } finally {
      closeSync(fd);
    }
  }

  return {
    add(entry) {
      entries.push(entry);
      const now = Date.now();
      if (now - addedAt > BURST_MS) flush();
      else timer ??= setTimeout(flush, GATHER_MS);
      addedAt = now;
    },
    flush,
  };
}

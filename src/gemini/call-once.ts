import { writeFileSync } from 'node:fs';
import { createCaller } from '../call/caller.ts';
import { isAlive } from '../call/process/alive.ts';
import { type Options, openCatalog } from '../catalog/open.ts';
import { notedCopies } from './env-copies.ts';
import { readInput, resultLine } from './wire.ts';

/** Tells the launcher that the error is printed. A crash of Node's would exit with 1. */
const FAILED = 3;
const WATCH_MS = 100;

/** One call in a process of its own. */
export async function callOnce(start: Options, name: string, host: number): Promise<never> {
  const launcher = process.ppid;
  const catalog = openCatalog(start);
  const caller = createCaller(catalog, 'gemini', notedCopies(catalog.project, host));
  const cancel = (): void => void caller.close();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, cancel);
  // The host sends no signal when it dies.
  setInterval(() => (isAlive(host) && isAlive(launcher)) || cancel(), WATCH_MS);

  const { json, error } = await caller.call(name, readInput(0));
  await caller.close();
  writeFileSync(1, resultLine(json));
  process.exit(error ? FAILED : 0);
}

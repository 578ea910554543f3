import {
  closeSync,
  constants,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../../call/process/alive.ts';
import { outputRead } from '../../call/process/group.ts';
import { makeFifos, readPipe } from '../../call/process/streams.ts';
import type { Outcome } from '../../tool/outcome.ts';
import { readInput, resultLine } from '../wire.ts';

// A shell cannot open a socket, and each program that it starts costs a millisecond. So it talks
// through named pipes that are made ahead. A launcher claims slot N by creating N.input, and then:
//
//   N.request   launcher's pid NUL            exports NUL launcher NUL name NUL
//   N.reply              runner's pid (written ahead)                  "begun", then status [result]
//
// A launcher that does not read "begun" makes the call itself, so no call runs twice.

export interface Request {
  exports: string;
  launcher: string;
  name: string;
}

export interface Service {
  accepts(request: Request): Promise<boolean>;
  call(name: string, input: string, signal: AbortSignal): Promise<Outcome>;
}

const SLOTS = 8;
/** A shell reads a pipe a byte at a time. Beyond this size, `cat` on a file is quicker. */
const INLINE_BYTES = 512;

/** `tidy` frees the slots whose launchers are gone, and gives whether any is still in use. */
export function openSlots(folder: string, service: Service): { tidy(): boolean } {
  const paths = Array.from({ length: SLOTS }, (_, at) => join(folder, `${at}`));
  makeFifos(paths.flatMap((path) => [`${path}.request`, `${path}.reply`]));
  const slots = paths.map((path) => openSlot(path, service, tidy));
  function tidy(): boolean {
    return slots.map((slot) => slot()).includes(true);
  }
  return { tidy };
}

function openSlot(path: string, service: Service, afterCall: () => void): () => boolean {
  const open = (end: string): number =>
    openSync(`${path}.${end}`, constants.O_RDWR | constants.O_NONBLOCK);
  const reply = open('reply');
  const say = (text: string): void => void writeSync(reply, text);
  let received = '';
  let call: { cancel: AbortController; done: Promise<void> } | undefined;
  let freeing = false;

  readPipe(open('request'), (data) => {
    received += data.toString('latin1');
    const [, exports = '', launcher = '', name = '', rest] = received.split('\0');
    if (rest === undefined || call) return;
    const cancel = new AbortController();
    const request = { exports, launcher: fromBytes(launcher), name: fromBytes(name) };
    call = { cancel, done: serve(request, cancel.signal) };
  });
  say(`${process.pid}\n`);

  async function serve(request: Request, signal: AbortSignal): Promise<void> {
    let input: string;
    try {
      if (!(await service.accepts(request))) return say('declined\n');
      input = takeInput(`${path}.input`);
    } catch {
      return say('declined\n');
    }
    say('begun\n');
    const { json, error } = await service.call(request.name, input, signal);
    const [status, line] = [error ? 1 : 0, resultLine(json)];
    const inline = Buffer.byteLength(line) <= INLINE_BYTES;
    if (!inline) writeFileSync(`${path}.result`, line);
    say(`${status} ${inline ? line : '\n'}`);
    afterCall();
  }

  async function free(): Promise<void> {
    freeing = true;
    await outputRead();
    call?.cancel.abort();
    await call?.done;
    discardUnread(reply);
    say(`${process.pid}\n`);
    [received, call, freeing] = ['', undefined, false];
    rmSync(`${path}.result`, { force: true });
    rmSync(`${path}.input`, { force: true });
  }

  return () => {
    if (!received) return false;
    if (!freeing && !isAlive(Number.parseInt(received, 10))) void free();
    return true;
  };
}

function fromBytes(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}

function takeInput(file: string): string {
  const fd = openSync(file, 'r');
  try {
    return readInput(fd);
  } finally {
    closeSync(fd);
  }
}

/** A launcher that was killed leaves its reply in the pipe, where the next would find it. */
function discardUnread(fd: number): void {
  try {
    readSync(fd, Buffer.allocUnsafe(2 * INLINE_BYTES));
  } catch {
    // EAGAIN: there was none.
  }
}

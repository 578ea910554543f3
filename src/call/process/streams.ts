import { execFileSync } from 'node:child_process';
import {
  closeSync,
  constants,
  mkdtempSync,
  openSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Node's own "pipes" are sockets, and on Linux a tool cannot open those as /dev/stdin or
// /dev/stderr. So tools get real pipes and a real file, unless there is nowhere to make them.

export type Pipe = { read: number; write: number };

const spare: Pipe[] = [];
const chunk = Buffer.allocUnsafe(64 * 1024);
let batch = 2;

export function takePipe(): Pipe | undefined {
  if (process.platform === 'linux' && spare.length === 0) {
    try {
      makePipes();
    } catch {
      return undefined;
    }
  }
  return spare.pop();
}

/** Hands what arrives on a pipe to `onData`, which must not keep the buffer. */
export function readPipe(fd: number, onData: (data: Buffer) => void): Socket {
  const callback = (size: number): void => onData(chunk.subarray(0, size));
  const options = { fd, readable: true, writable: false, onread: { buffer: chunk, callback } };
  return new Socket(options as SocketConstructorOpts).on('error', () => {}).resume();
}

/** A nameless file that holds `text`, open for reading. The caller closes it. */
export function inputFile(text: string): number | undefined {
  if (process.platform !== 'linux') return undefined;
  const file = join(tmpdir(), `dogu-input-${Math.random().toString(36).slice(2)}`);
  let writer: number | undefined;
  let reader: number | undefined;
  try {
    writer = openSync(file, 'wx', 0o600);
    reader = openSync(file, 'r');
    unlinkSync(file);
    writeFileSync(writer, text);
    return reader;
  } catch {
    if (reader !== undefined) closeSync(reader);
    return undefined;
  } finally {
    if (writer !== undefined) closeSync(writer);
  }
}

/** Node has no call for this. */
export function makeFifos(paths: string[]): void {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  execFileSync('mkfifo', ['-m', '600', ...paths], { env, stdio: 'ignore' });
}

/** One call needs two. A process that makes many calls gets more for the same price. */
function makePipes(): void {
  const folder = mkdtempSync(join(tmpdir(), 'dogu-pipes-'));
  try {
    const paths = Array.from({ length: batch }, (_, at) => join(folder, `${at}`));
    makeFifos(paths);
    for (const path of paths) {
      const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      spare.push({ read, write: openSync(path, constants.O_WRONLY) });
    }
    batch = 16;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

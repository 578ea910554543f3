import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CallError } from '../../tool/outcome.ts';
import type { Command } from '../launch/interpreter.ts';
import { guardGroup, startGuard } from './guard.ts';
import { inputFile, readPipe, takePipe } from './streams.ts';

export interface Start extends Command {
  cwd: string;
  /** Its stdin. */
  input?: string;
  /** Whether it gets a socket to dogu as descriptor 3. */
  channel?: boolean;
  onStdout(data: Buffer): void;
  onStderr(data: Buffer): void;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

/** A process, and all that it starts. */
export interface Group {
  id: number;
  channel: Socket | undefined;
  /** Settles once the first process has exited, its output is read and the rest are ended. */
  ended: Promise<Exit>;
  /** Asks the group to end, and then makes it. */
  stop(): void;
}

const windows = process.platform === 'win32';
const GRACE_MS = 500;
/** For what a script leaves to finish its output, as in `> >(tee log)`. */
const STRAGGLER_MS = 100;

export async function startGroup(start: Start): Promise<Group> {
  const { child, streams } = await launch(start);
  const id = child.pid ?? 0;
  const release = guardGroup(id);
  let running = true;
  let force: NodeJS.Timeout | undefined;

  const exited = new Promise<Exit>((settle) =>
    child.on('exit', (code, signal) => settle({ code, signal })),
  );
  const ended = exited.then(async (exit) => {
    for (let waited = 0; waited < STRAGGLER_MS && signalGroup(id, 0); waited += 5) await sleep(5);
    clearTimeout(force);
    running = false;
    if (!windows) signalGroup(id, 'SIGKILL');
    release();
    await outputRead();
    for (const stream of streams) stream?.destroy();
    return exit;
  });

  function stop(): void {
    if (!running || force) return;
    signalGroup(id, 'SIGTERM');
    force = setTimeout(() => signalGroup(id, 'SIGKILL'), GRACE_MS);
  }

  return { id, channel: child.stdio[3] as Socket | undefined, ended, stop };
}

/**
 * Waits one whole turn of the event loop, in which everything already written to a pipe is read.
 * The end of a pipe cannot be waited for: a warm worker or a stray child keeps it open.
 */
export function outputRead(): Promise<void> {
  return new Promise((done) => setImmediate(() => setImmediate(done)));
}

async function launch({ words: [program = '', ...args], cwd, env, input, ...start }: Start) {
  const run = windows ? ((await import('cross-spawn')).default as typeof spawn) : spawn;
  startGuard();
  const [stdin, out, err] = [
    input === undefined ? ('ignore' as const) : inputFile(input),
    takePipe(),
    takePipe(),
  ];
  const streams: ({ destroy(): void } | null | undefined)[] = [
    out && readPipe(out.read, start.onStdout),
    err && readPipe(err.read, start.onStderr),
  ];
  const given = [stdin, out?.write, err?.write];
  try {
    const stdio = [...given, ...(start.channel ? [undefined] : [])].map((fd) => fd ?? 'pipe');
    const child: ChildProcess = run(program, args, {
      cwd,
      env,
      stdio,
      detached: !windows,
      windowsHide: true,
    });
    if (child.pid === undefined) await new Promise((_, fail) => child.on('error', fail));
    for (const stream of child.stdio) stream?.on('error', () => {});
    child.stdin?.end(input);
    child.stdout?.on('data', start.onStdout);
    child.stderr?.on('data', start.onStderr);
    return { child: child.on('error', () => {}), streams: [...streams, ...child.stdio] };
  } catch (error) {
    for (const stream of streams) stream?.destroy();
    throw startFault(program, error as NodeJS.ErrnoException);
  } finally {
    for (const fd of given) if (typeof fd === 'number') closeSync(fd);
  }
}

function startFault(program: string, { code }: NodeJS.ErrnoException): CallError {
  if (code === 'E2BIG') {
    return new CallError(
      'too_large',
      'The arguments are too large for a command line. Send less than 127 KiB.',
    );
  }
  const fix = code === 'ENOENT' ? 'Check that it and its interpreter exist.' : 'Try it by hand.';
  return new CallError('missing_requirement', `${program} could not be started (${code}). ${fix}`);
}

/** Gives whether any process of the group was there. */
function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  if (windows) {
    if (signal)
      spawn('taskkill', ['/pid', `${id}`, '/t', '/f'], { stdio: 'ignore' }).on('error', () => {});
    return false;
  }
  try {
    return process.kill(-id, signal);
  } catch {
    return false;
  }
}

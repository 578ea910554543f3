import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import type { Jobs, Reply } from './jobs.ts';

export const COMPILER = join(import.meta.dirname, 'compiler.cjs');

const JOB_LIMIT_MS = 60_000;
const LINGER_MS = 1000;

let child: ChildProcess | undefined;
let linger: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

/**
 * Runs a job in the compiler process. The parsers are large and may crash or hang on a strange
 * file, so they stay out of the process that a host depends on.
 */
export function compile<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
): ReturnType<Jobs[Name]> {
  const done = queue.then(() => ask({ job, input }));
  queue = done.catch(() => {});
  return done as ReturnType<Jobs[Name]>;
}

async function ask(request: object): Promise<unknown> {
  clearTimeout(linger);
  const compiler = child?.connected ? child : await start();
  const reply = await new Promise<Reply>((settle) => {
    const limit = setTimeout(() => compiler.kill('SIGKILL'), JOB_LIMIT_MS);
    const died = (): void => answer({ error: 'it stopped, or took more than a minute' });
    function answer(message: Reply): void {
      clearTimeout(limit);
      compiler.off('message', answer).off('exit', died).off('error', died);
      settle(message);
    }
    compiler.on('message', answer).on('exit', died).on('error', died).send(request);
  });
  linger = setTimeout(() => compiler.connected && compiler.disconnect(), LINGER_MS).unref();
  if ('value' in reply) return reply.value;
  throw new Error(`dogu's compiler failed: ${reply.error}. If this lasts, install dogu again.`);
}

async function start(): Promise<ChildProcess> {
  const { spawn } = await import('node:child_process');
  // It opens no connection, and loading certificates would double its start-up time.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };
  child = spawn(process.execPath, [COMPILER], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  child.unref();
  child.channel?.unref();
  return child;
}

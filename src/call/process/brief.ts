import type { Variables } from '../environment.ts';
import { startGroup } from './group.ts';

const LIMIT_SECONDS = 10;
const LIMIT_BYTES = 10 * 2 ** 20;

/** Runs a discovery command and gives what it printed. An error's message completes "It failed:". */
export async function runBriefly(words: string[], cwd: string): Promise<string> {
  const printed: Buffer[] = [];
  let size = 0;
  let stderr = '';
  let fault: string | undefined;
  const giveUp = (reason: string): void => {
    fault ??= reason;
    group.stop();
  };
  const group = await startGroup({
    words,
    cwd,
    env: process.env as Variables,
    onStdout(data) {
      size += data.length;
      if (size > LIMIT_BYTES) giveUp('it printed more than 10 MiB');
      else printed.push(Buffer.from(data));
    },
    onStderr(data) {
      stderr = (stderr + data.toString()).slice(-1000);
    },
  });
  const limit = setTimeout(
    giveUp,
    LIMIT_SECONDS * 1000,
    `it did not finish within ${LIMIT_SECONDS} seconds`,
  );
  const { code, signal } = await group.ended;
  clearTimeout(limit);
  const said = stderr.trim().split('\n').at(-1);
  if (code !== 0)
    fault ??= `it ended with ${signal ?? `exit code ${code}`}${said ? ` (${said})` : ''}`;
  if (fault) throw new Error(fault);
  return Buffer.concat(printed).toString();
}

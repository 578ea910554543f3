import { OUTPUT_BYTES } from '../tool/limits.ts';
import { CallError, type ErrorCode } from '../tool/outcome.ts';
import type { Tool } from '../tool/tool.ts';
import type { Exit } from './process/group.ts';
import { type Captured, createCapture } from './result/capture.ts';
import type { Mask } from './result/mask.ts';
import type { SavedOutput } from './result/saved-output.ts';

/** Where a running tool's bytes go. `reply` is what a function returns or throws. */
export type Sinks = Record<'stdout' | 'stderr' | 'reply', (data: Buffer) => void>;

/** A process exited, or a function came back with JSON, text, nothing or an error. */
export type Ending = Exit | { reply: 'json' | 'text' | 'none' | ErrorCode };

export interface Running {
  ended: Promise<Ending>;
  stop(): void;
}

/** All that is known of a run. */
export interface Run {
  ending: Ending;
  /** Why dogu stopped it, if it did. */
  stopped: CallError | undefined;
  stdout: Captured;
  stderr: Captured;
  reply: Captured;
}

export interface Watch {
  mask: Mask;
  save: () => SavedOutput | undefined;
  /** Holds the ways to cancel the calls under way. */
  cancels: Set<() => void>;
  signal?: AbortSignal;
  onProgress?: (line: string) => void;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const PROGRESS_CHARACTERS = 1000;

export function cancelled(): CallError {
  return new CallError('tool_failed', 'The call was cancelled.');
}

/** Runs a tool to its end, stopping it at its time-out, at the output limit, or when cancelled. */
export async function supervise(
  tool: Tool,
  start: (sinks: Sinks) => Promise<Running>,
  { mask, save, cancels, signal, onProgress }: Watch,
): Promise<Run> {
  const stdout = createCapture(mask, { save });
  const stderr = createCapture(mask, { onText: onProgress && byLine(onProgress) });
  const reply = createCapture(mask, { save });
  let running: Running | undefined;
  let stopped: CallError | undefined;
  let bytes = 0;

  function stop(reason: CallError): void {
    stopped ??= reason;
    running?.stop();
  }

  const sink = (capture: typeof stdout) => (data: Buffer) => {
    if (bytes > OUTPUT_BYTES) return;
    bytes += data.length;
    capture.write(data);
    if (bytes > OUTPUT_BYTES) stop(tooMuch(tool));
  };
  // The tool gets going first, and the rest is set up while it works.
  const starting = start({ stdout: sink(stdout), stderr: sink(stderr), reply: sink(reply) });
  const cancel = (): void => stop(cancelled());
  const limit = setTimeout(
    () => stop(tooSlow(tool)),
    Math.min(tool.timeout * 1000, LONGEST_TIMER_MS),
  );
  cancels.add(cancel);
  signal?.addEventListener('abort', cancel);
  try {
    running = await starting;
    if (stopped) running.stop();
    const ending = await running.ended;
    return { ending, stopped, stdout: stdout.end(), stderr: stderr.end(), reply: reply.end() };
  } finally {
    clearTimeout(limit);
    cancels.delete(cancel);
    signal?.removeEventListener('abort', cancel);
  }
}

function byLine(onLine: (line: string) => void): (text: string) => void {
  return (text) => {
    for (const line of text.split(/[\r\n]+/)) {
      if (line.trim()) onLine(line.slice(0, PROGRESS_CHARACTERS).toWellFormed());
    }
  };
}

function tooSlow({ name, timeout }: Tool): CallError {
  const message = `${name} was stopped after ${timeout} s. Ask for less at once, or have the user raise its @timeout.`;
  return new CallError('timeout', message);
}

function tooMuch({ name }: Tool): CallError {
  const message = `${name} was stopped after ${OUTPUT_BYTES / 2 ** 20} MiB of output. Ask for less.`;
  return new CallError('too_large', message);
}

import { type Stamps, takeStamps, unchanged } from '../../tool/stamp.ts';
import type { Command } from '../launch/interpreter.ts';
import { startGroup } from '../process/group.ts';
import type { Ending, Running, Sinks } from '../run.ts';
import type { Header, Setup } from './protocol.ts';
import { replyReader } from './replies.ts';

export interface Spec extends Command {
  cwd: string;
  setup: Setup;
}

/** A process that runs one tool's function, one call at a time. */
export interface Worker {
  id: number;
  ended: Promise<unknown>;
  call(input: string, sinks: Sinks): Running;
  isSpent(): boolean;
  /** Whether it can take another call, with the code that is on disk now. */
  isFit(): boolean;
  stop(): void;
}

/** A quick function answers within this time, and waking from sleep would add a tenth to its call. */
const AWAKE_SECONDS = 150e-6;

export async function startWorker({ setup, ...start }: Spec): Promise<Worker> {
  let current: { sinks: Sinks; end(ending: Ending): void; answered?: true } | undefined;
  let fit = true;
  let stamps: Stamps = [];
  let calledAt = Date.now();

  // Output between calls comes from something left running, and would end up in the next result.
  const pass = (stream: 'stdout' | 'stderr') => (data: Buffer) =>
    current ? current.sinks[stream](data) : stop();
  const group = await startGroup({
    ...start,
    channel: true,
    onStdout: pass('stdout'),
    onStderr: pass('stderr'),
  });

  function stop(): void {
    fit = false;
    group.stop();
  }

  function finish(ending: Ending): void {
    current?.end(ending);
    current = undefined;
  }

  /** Keeps the event loop turning. `performance.now()` would take a millisecond to load. */
  function stayAwake(until: number): void {
    if (current && !current.answered && process.uptime() < until) setImmediate(stayAwake, until);
  }

  function replied({ reply, spent, sources }: Header): void {
    if (sources) stamps = [...stamps, ...takeStamps(sources, calledAt)];
    if (spent) fit = false;
    // An error from a timer can follow the answer, and changes nothing about it.
    if (!current || current.answered) return;
    current.answered = true;
    // What was printed before the answer is read in this same turn of the event loop.
    setImmediate(finish, { reply });
  }

  group.channel?.on(
    'data',
    replyReader((data) => current?.answered || current?.sinks.reply(data), replied, stop),
  );
  group.channel?.write(`${JSON.stringify(setup)}\n`);
  return {
    id: group.id,
    ended: group.ended.then((exit) => {
      fit = false;
      finish(exit);
    }),
    call(input, sinks) {
      calledAt = Date.now();
      const ended = new Promise<Ending>((end) => {
        current = { sinks, end };
      });
      group.channel?.write(`${input}\n`);
      stayAwake(process.uptime() + AWAKE_SECONDS);
      return { ended, stop };
    },
    isSpent: () => !fit,
    isFit: () => fit && unchanged(stamps),
    stop,
  };
}

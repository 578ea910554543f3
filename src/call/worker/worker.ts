import { availableParallelism } from 'node:os';
import { type Stamps, takeStamps, unchanged } from '../../tool/stamp.ts';
import type { Command } from '../launch/interpreter.ts';
import { startGroup } from '../process/group.ts';
import type { Ending, Running, Sinks } from '../run.ts';
import { awakeWhile } from './awake.ts';
import type { Header, Setup } from './protocol.ts';
import { replyReader } from './replies.ts';

export interface Spec extends Command {
  /** The tool's name. */
  name: string;
  cwd: string;
  setup: Setup;
}

/** A process that runs one tool's function, one call at a time. */
export interface Worker {
  id: number;
  ended: Promise<unknown>;
  /** Says that a call is on its way. */
  rouse(): void;
  call(input: string, sinks: Sinks): Running;
  isSpent(): boolean;
  /** Whether it can take another call, with the code that is on disk now. */
  isFit(): boolean;
  stop(): void;
}

export async function startWorker({ setup, ...start }: Spec): Promise<Worker> {
  let current: { sinks: Sinks; end(ending: Ending): void; answered?: true } | undefined;
  let fit = true;
  let stamps: Stamps = [];
  let calledAt = Date.now();
  // Python would go straight back to sleep, and a single core has nothing to overlap.
  const gainsByWaking = setup.url !== undefined && availableParallelism() > 1;
  const stayAwake = awakeWhile(() => current !== undefined && !current.answered);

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
    rouse() {
      if (gainsByWaking) group.channel?.write(' ');
    },
    call(input, sinks) {
      calledAt = Date.now();
      const ended = new Promise<Ending>((end) => {
        current = { sinks, end };
      });
      group.channel?.write(`${input}\n`);
      stayAwake();
      return { ended, stop };
    },
    isSpent: () => !fit,
    isFit: () => fit && unchanged(stamps),
    stop,
  };
}

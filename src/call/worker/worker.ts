import { type Stamps, takeStamps, unchanged } from '../../tool/stamp.ts';
import type { Command } from '../launch/interpreter.ts';
import { outputRead, startGroup } from '../process/group.ts';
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

export async function startWorker({ setup, ...start }: Spec): Promise<Worker> {
  let current: { sinks: Sinks; end(ending: Ending): void } | undefined;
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

  async function replied({ reply, spent, sources }: Header): Promise<void> {
    if (sources) stamps = [...stamps, ...takeStamps(sources, calledAt)];
    if (spent) fit = false;
    await outputRead();
    finish({ reply });
  }

  group.channel?.on(
    'data',
    replyReader(
      (data) => current?.sinks.reply(data),
      (header) => void replied(header),
      stop,
    ),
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
      return { ended, stop };
    },
    isSpent: () => !fit,
    isFit: () => fit && unchanged(stamps),
    stop,
  };
}

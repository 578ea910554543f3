import { setTimeout as sleep } from 'node:timers/promises';

/** One go at the work. It throws if the answer is wrong. */
export type Go = () => Promise<unknown>;

interface Plan {
  rounds: number;
  /** Goes in a row, for work so short that switching processes would outweigh it. */
  burst?: number;
  /** Runs untimed before each turn. */
  before?: () => unknown;
}

/** The median milliseconds of each contender. They take turns, after one round that is not counted. */
export async function race<Name extends string>(
  contenders: Record<Name, Go>,
  { rounds, burst = 1, before }: Plan,
): Promise<Record<Name, number>> {
  const lanes = Object.entries<Go>(contenders).map(([name, go]) => ({
    name,
    go,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round += 1) {
    for (const { go, times } of lanes) {
      await before?.();
      for (let count = 0; count < burst; count += 1) {
        const began = performance.now();
        await go();
        if (round > 0) times.push(performance.now() - began);
      }
    }
  }
  return Object.fromEntries(lanes.map(({ name, times }) => [name, median(times)])) as Record<
    Name,
    number
  >;
}

/** Lets what the last contender left running come to rest. */
export function settle(): Promise<void> {
  return sleep(300);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function ms(time: number): string {
  return `${time >= 100 ? Math.round(time) : Number(time.toPrecision(time < 10 ? 2 : 3))} ms`;
}

export function heading(
  title: string,
  columns = ['Work', 'dogu', 'Alternative', 'Its time', 'Ratio'],
): void {
  console.log(`\n## ${title}\n`);
  row(...columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
}

export function row(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

/** A row whose ratio is above 1 where dogu is ahead. */
export function versus(work: string, ours: number, rival: string, theirs: number, unit = ms): void {
  row(work, unit(ours), rival, unit(theirs), `${Number((theirs / ours).toPrecision(2))}x`);
}

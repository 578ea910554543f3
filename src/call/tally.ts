export interface Tally {
  /** Counts `work` as under way until it settles, and gives it back. */
  track: <T>(work: Promise<T>) => Promise<T>;
  /** Resolves when nothing is under way. */
  settled: () => Promise<void>;
}

/** A count and not a set: V8 builds a set anew each time that it is emptied. */
export function createTally(): Tally {
  const waiting: (() => void)[] = [];
  let underWay = 0;

  function done(): void {
    underWay -= 1;
    while (underWay === 0 && waiting.length > 0) waiting.pop()?.();
  }

  return {
    track(work) {
      underWay += 1;
      work.then(done, done);
      return work;
    },
    async settled() {
      if (underWay > 0) await new Promise<void>((wake) => waiting.push(wake));
    },
  };
}

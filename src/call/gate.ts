/** Lets so many through at a time, in the order in which they came. */
export function createGate(width: number): { enter(): Promise<void> | void; leave(): void } {
  const waiting: (() => void)[] = [];
  let free = width;
  return {
    enter() {
      if (free === 0) return new Promise((admit) => waiting.push(admit));
      free -= 1;
    },
    leave() {
      const next = waiting.shift();
      if (next) next();
      else free += 1;
    },
  };
}

/** The other side's next message mostly comes within this time, and a sleep would add a tenth to a call. */
const AWAKE_SECONDS = 150e-6;
const LONGEST_REST = 255;

/**
 * Gives a function that keeps the event loop turning for a moment, while `isWaiting` holds. That is
 * in vain where the other side is slow, or needs this very core, so each miss in a row doubles the
 * number of waits that are slept through.
 */
export function awakeWhile(isWaiting: () => boolean): () => void {
  let rest = 0;
  let skips = 0;

  // `performance.now()` would take a millisecond to load.
  function turn(until: number): void {
    if (process.uptime() > until) skips = rest = Math.min(2 * rest + 1, LONGEST_REST);
    else if (isWaiting()) setImmediate(turn, until);
    else rest = 0;
  }

  return () => {
    if (skips > 0) skips -= 1;
    else setImmediate(turn, process.uptime() + AWAKE_SECONDS);
  };
}

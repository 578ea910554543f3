/** The other side's next message mostly comes within this time, and a sleep would add a tenth to a call. */
const AWAKE_SECONDS = 150e-6;

/** Keeps the event loop turning for a moment, as long as `isWaiting` holds. */
export function stayAwake(isWaiting: () => boolean): void {
  // `performance.now()` would take a millisecond to load.
  const until = process.uptime() + AWAKE_SECONDS;
  setImmediate(function turn() {
    if (isWaiting() && process.uptime() < until) setImmediate(turn);
  });
}

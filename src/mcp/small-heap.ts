import type { Caller } from '../call/caller.ts';

/** The flags void V8's compiled code, Node's own included, so they wait until start-up is long over. */
const BUSY_CALLS = 100;
const FLAGS = '--semi-space-growth-factor=1 --heap-growing-percent=20';

/**
 * The same caller, in a process whose memory stays flat. Left alone, V8 answers a run of calls by
 * letting about 40 MB of garbage gather, though little is kept from one call to the next.
 */
export function withSmallHeap(caller: Caller): Caller {
  let calls = 0;
  return {
    ...caller,
    call(name, input, options) {
      calls += 1;
      if (calls === BUSY_CALLS) void import('node:v8').then((v8) => v8.setFlagsFromString(FLAGS));
      return caller.call(name, input, options);
    },
  };
}

import { listProcesses } from '../process/alive.ts';
import type { Running, Sinks } from '../run.ts';
import { type Spec, startWorker, type Worker } from './worker.ts';

/** Keeps workers warm between calls. A worker serves one tool, with one code and environment. */
export interface Pool {
  /** Lets the worker that would take this tool's next call wake up while the call is checked. */
  rouse(name: string): void;
  run(spec: Spec, input: string, sinks: Sinks): Promise<Running>;
  close(): Promise<void>;
}

interface Member {
  worker: Worker;
  spec: Spec;
  since: number;
  checked?: boolean;
}

const MOST_IDLE = 16;
const IDLE_MS = 5 * 60_000;
const SWEEP_MS = 500;
/** A worker in the midst of a burst would be busy again before the processes are listed. */
const RESTED_MS = 5;
/** Most calls end sooner than a worker starts, so a call waits this long for each one ahead. */
const PATIENCE_MS = 25;

export function createPool(idleMs = IDLE_MS): Pool {
  const all = new Set<Worker>();
  /** The longest idle come first. */
  let idle: Member[] = [];
  /** By tool: how many calls are running, and the ones that wait for their workers. */
  const demand = new Map<string, { busy: number; waiting: Set<() => void> }>();
  let sweeper: NodeJS.Timeout | undefined;

  function retire(unwanted: (member: Member, rank: number) => boolean): void {
    const leaving = idle.filter(unwanted);
    idle = idle.filter((member) => !leaving.includes(member));
    for (const { worker } of leaving) worker.stop();
  }

  function nextFor(name: string): Member | undefined {
    return idle.findLast(({ spec }) => spec.name === name);
  }

  function takeIdle(spec: Spec): Worker | undefined {
    for (let member = nextFor(spec.name); member; member = nextFor(spec.name)) {
      idle.splice(idle.indexOf(member), 1);
      if (sameSpec(member.spec, spec) && member.worker.isFit()) return member.worker;
      member.worker.stop();
    }
    return undefined;
  }

  async function start(spec: Spec): Promise<Worker> {
    const worker = await startWorker(spec);
    all.add(worker);
    void worker.ended.then(() => all.delete(worker));
    return worker;
  }

  function putBack(worker: Worker, spec: Spec): void {
    if (worker.isSpent()) return worker.stop();
    idle.push({ worker, spec, since: Date.now() });
    if (idle.length > MOST_IDLE) retire((_, rank) => rank === 0);
    sweeper ??= setInterval(sweep, SWEEP_MS).unref();
  }

  function sweep(): void {
    retire(({ since }) => Date.now() - since > idleMs);
    const used = idle.filter(({ checked, since }) => !checked && Date.now() - since > RESTED_MS);
    if (used.length > 0) void retireUntidy(used);
    if (idle.length > 0) return;
    clearInterval(sweeper);
    sweeper = undefined;
  }

  /** What a call left running ends with its worker, as it does after a single call. */
  async function retireUntidy(used: Member[]): Promise<void> {
    for (const member of used) member.checked = true;
    const processes = await listProcesses();
    const untidy = ({ worker }: Member): boolean =>
      processes.some(({ pid, group }) => group === worker.id && pid !== worker.id);
    retire((member) => used.includes(member) && untidy(member));
  }

  return {
    rouse: (name) => nextFor(name)?.worker.rouse(),
    async run(spec, input, sinks) {
      const need = demand.get(spec.name) ?? { busy: 0, waiting: new Set() };
      demand.set(spec.name, need);
      let worker = takeIdle(spec);
      if (!worker && need.busy > 0) {
        await waitIn(need.waiting);
        worker = takeIdle(spec);
      }
      need.busy += 1;
      try {
        worker ??= await start(spec);
      } catch (error) {
        need.busy -= 1;
        throw error;
      }
      const running = worker.call(input, sinks);
      void running.ended.then(() => {
        need.busy -= 1;
        putBack(worker, spec);
        need.waiting.values().next().value?.();
      });
      return running;
    },
    async close() {
      clearInterval(sweeper);
      idle = [];
      for (const worker of all) worker.stop();
      await Promise.all([...all].map(({ ended }) => ended));
    },
  };
}

function waitIn(waiting: Set<() => void>): Promise<void> {
  return new Promise((done) => {
    const timer = setTimeout(wake, PATIENCE_MS * (waiting.size + 1));
    function wake(): void {
      clearTimeout(timer);
      waiting.delete(wake);
      done();
    }
    waiting.add(wake);
  });
}

function sameSpec(a: Spec, b: Spec): boolean {
  const same = (one?: object, other?: object): boolean =>
    one === other || JSON.stringify(one) === JSON.stringify(other);
  return (
    a.setup.file === b.setup.file &&
    a.setup.url === b.setup.url &&
    same(a.setup.signature, b.setup.signature) &&
    same(a.env, b.env) &&
    same(a.words, b.words)
  );
}

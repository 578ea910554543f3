import type { Catalog } from '../tool/catalog.ts';
import { didYouMean } from '../tool/nearest.ts';
import { CallError, type Outcome } from '../tool/outcome.ts';
import { located, messageOf } from '../tool/problem.ts';
import type { JsonObject } from '../tool/schema.ts';
import type { Tool } from '../tool/tool.ts';
import { parseInput } from './arguments/parse.ts';
import { prepareArguments } from './arguments/prepare.ts';
import { type Environment, environmentReader } from './environment.ts';
import { createGate } from './gate.ts';
import { starterFor } from './launch/starter.ts';
import { openLog } from './log.ts';
import { logEntry } from './log-entry.ts';
import { clean } from './result/capture.ts';
import { conclude, type Success } from './result/conclude.ts';
import { createMask, type Mask, NO_MASK } from './result/mask.ts';
import { saveOutput } from './result/saved-output.ts';
import { errorResult, type Failure } from './result/shape.ts';
import { cancelled, type Run, supervise } from './run.ts';
import { createTally } from './tally.ts';
import { createPool } from './worker/pool.ts';

export interface CallOptions {
  signal?: AbortSignal;
  /** Gets each line of the tool's stderr. */
  onProgress?: (line: string) => void;
}

/** The one way to run a tool, for a single call and for many alike. */
export interface Caller {
  /** Never rejects: a failure is an outcome too. */
  call(name: string, input: string | JsonObject, options?: CallOptions): Promise<Outcome>;
  /** Cancels the calls under way, ends the workers and writes the log. */
  close(): Promise<void>;
}

const MOST_RUNNING = 32;
/** Another tool's secret is masked too, unless it is so short that it would hit ordinary words. */
const DISTINCTIVE_LENGTH = 8;

/** `copies` are the variables that the host took from `.env`, where the route knows them. */
export function createCaller(catalog: Catalog, route: string, copies?: string[]): Caller {
  const { project } = catalog;
  const readEnvironment = environmentReader(project, copies);
  const pool = createPool();
  const gate = createGate(MOST_RUNNING);
  const log = openLog(project);
  const underWay = createTally();
  const cancels = new Set<() => void>();
  let closed = false;

  function maskFor(tool: Tool | undefined, environment: Environment): Mask {
    const own = tool?.variables.filter(({ secret }) => secret).map(({ name }) => name) ?? [];
    const others = catalog.secretNames().map((name) => environment.get(name) ?? '');
    return createMask([
      ...own.map((name) => environment.get(name) ?? ''),
      ...others.filter((value) => value.length >= DISTINCTIVE_LENGTH),
    ]);
  }

  async function call(
    name: string,
    input: string | JsonObject,
    { signal, onProgress }: CallOptions,
  ): Promise<Outcome> {
    pool.rouse(name);
    const began = Date.now();
    let environment: Environment | undefined;
    let mask = NO_MASK;
    let tool: Tool | undefined;
    let run: Run | undefined;

    async function attempt(): Promise<Success | Failure> {
      tool = await findTool(catalog, name);
      const config = await catalog.config();
      const named = [tool.variables, config.env, catalog.secretNames()];
      environment = await readEnvironment(named.some((names) => names.length > 0));
      mask = maskFor(tool, environment);
      if (config.fault) throw new CallError('tool_failed', located(config.fault));
      const bounds = { root: project.root, paths: config.paths };
      const args = prepareArguments(parseInput(input), tool.inputSchema, bounds);
      const start = await starterFor(tool, args, environment.of(tool, config), catalog, pool);
      const save = () => saveOutput(project, name);
      await gate.enter();
      try {
        if (closed || signal?.aborted) throw cancelled();
        run = await supervise(tool, start, { mask, save, cancels, signal, onProgress });
      } finally {
        gate.leave();
      }
      return conclude(tool, run, bounds, save);
    }

    const result = await attempt().catch(async (error: unknown): Promise<Failure> => {
      mask = maskFor(tool, environment ?? (await readEnvironment()));
      const code = error instanceof CallError ? error.code : 'tool_failed';
      return { code, message: mask(clean(messageOf(error))) };
    });
    // No tool's name starts with `_`: `dogu doctor` probes with such a name.
    const facts = { began, ended: Date.now(), name, route, input, result, run, mask };
    if (run || !name.startsWith('_')) log.add(() => logEntry(facts));
    return 'json' in result
      ? result
      : { json: errorResult(result), error: result.code, attachments: [] };
  }

  return {
    call: (name, input, options = {}) => underWay.track(call(name, input, options)),
    async close() {
      closed = true;
      for (const cancel of cancels) cancel();
      await underWay.settled();
      log.flush();
      await pool.close();
    },
  };
}

async function findTool(catalog: Catalog, name: string): Promise<Tool> {
  const found = await catalog.find(name);
  if (found && 'name' in found) return found;
  if (found) throw new CallError('tool_failed', `This tool's file has a fault. ${located(found)}`);
  const names = (await catalog.list()).tools.map((tool) => tool.name);
  const known = names.length > 0 ? ` Known tools: ${names.slice(0, 50).join(', ')}.` : '';
  throw new CallError(
    'unknown_tool',
    `There is no tool named "${name}".${didYouMean(name, names) || known}`,
  );
}

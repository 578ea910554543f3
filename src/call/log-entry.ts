import type { LogEntry } from '../tool/outcome.ts';
import type { JsonObject } from '../tool/schema.ts';
import type { Success } from './result/conclude.ts';
import { endsOf, headOf } from './result/cut.ts';
import type { Mask } from './result/mask.ts';
import type { Failure } from './result/shape.ts';
import type { Run } from './run.ts';

export interface Facts {
  began: number;
  ended: number;
  name: string;
  route: string;
  input: string | JsonObject;
  result: Success | Failure;
  run: Run | undefined;
  mask: Mask;
}

const FIELD_BYTES = 2048;

export function logEntry({ began, ended, name, route, input, result, run, mask }: Facts): LogEntry {
  const failure = 'code' in result ? result : undefined;
  // What a function prints beside its answer is its log.
  const printed = run && 'reply' in run.ending && run.ending.reply !== 'none' ? [run.stdout] : [];
  const streams = run ? [...printed, run.stderr] : [];
  return {
    time: new Date(began).toISOString(),
    tool: mask(name).slice(0, 100),
    route,
    arguments: shown(input, mask),
    duration_ms: ended - began,
    outcome: failure?.code ?? 'ok',
    message: failure && endsOf({ head: failure.message }, FIELD_BYTES),
    stderr:
      streams
        .filter(({ head }) => head)
        .map((stream) => endsOf(stream, FIELD_BYTES))
        .join('') || undefined,
  };
}

function shown(input: string | JsonObject, mask: Mask): unknown {
  let text = '(too deep to show)';
  try {
    const whole = typeof input === 'string' ? input : JSON.stringify(input);
    // Cut after masking, or the start of a secret would stay.
    const start = whole.slice(0, FIELD_BYTES + mask.reach);
    text = mask(start.length < whole.length ? start.slice(0, mask.safeCut(start)) : start);
    if (whole.length <= FIELD_BYTES) return JSON.parse(text.trim() || '{}');
    return `${headOf(text, FIELD_BYTES)}…`;
  } catch {
    return text;
  }
}

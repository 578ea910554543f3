import type { Tool } from '../../tool/tool.ts';
import type { Bounds } from '../confine.ts';
import type { Run } from '../run.ts';
import { attachmentsOf } from './attachments.ts';
import type { Captured } from './capture.ts';
import type { SavedOutput } from './saved-output.ts';
import { type Beside, type Failure, jsonIn, jsonResult, textResult } from './shape.ts';

export type Success = { json: string; attachments: string[] };

/** The one place that turns what happened into what the model is told. */
export function conclude(
  tool: Tool,
  run: Run,
  bounds: Bounds,
  save: () => SavedOutput | undefined,
): Success | Failure {
  const { ending, stdout, stderr, reply } = run;
  const failure = failureOf(tool, run);
  const returned = 'reply' in ending && ending.reply !== 'none';
  if (failure || returned) stdout.saved?.discard();
  if (failure) {
    reply.saved?.discard();
    return { ...failure, stdout, stderr };
  }

  const given = returned ? reply : stdout;
  const found = returned && ending.reply === 'text' ? undefined : jsonIn(given);
  if (found) {
    const attachments = attachmentsOf(found.value, bounds);
    return { json: jsonResult(found.json, given, save), attachments };
  }
  const beside: Beside = returned
    ? {}
    : { stderr, exitCode: 'code' in ending ? (ending.code ?? 0) : 0 };
  return { json: textResult(given, beside, save), attachments: [] };
}

function failureOf(
  { name, exitCodes }: Tool,
  { ending, stopped, stderr, reply }: Run,
): Failure | undefined {
  if (stopped) return { code: stopped.code, message: stopped.message };
  if ('reply' in ending) {
    const kind = ending.reply;
    if (kind === 'json' || kind === 'text' || kind === 'none') return undefined;
    return { code: kind, message: reply.head };
  }
  const { code, signal } = ending;
  if (code === null) return { code: 'tool_failed', message: `${name} was killed by ${signal}.` };
  if (code === 0 || exitCodes.includes(code)) return undefined;
  const said = lastLine(stderr);
  const message = `${name} failed with exit code ${code}${said ? `: ${said}` : '.'}`;
  return { code: 'tool_failed', message, exitCode: code };
}

/** The line that most likely names the cause. A stack follows it in Node, and precedes it in Python. */
function lastLine({ head, tail = head }: Captured): string {
  const lines = tail.slice(-4096).split('\n');
  const line =
    lines.findLast((text) => /^[^\s{}]/.test(text) && !text.startsWith('Node.js v')) ?? '';
  return line.length > 300 ? '' : line.trim();
}

import { CallError } from '../../tool/outcome.ts';
import { isObject } from '../../tool/schema.ts';
import { statIfAny } from '../../tool/stamp.ts';
import { type Bounds, confine } from '../confine.ts';

/** The files that a result names under `attachments`. Throws where one may not be sent. */
export function attachmentsOf(result: unknown, bounds: Bounds): string[] {
  const named = isObject(result) && result.attachments;
  if (!Array.isArray(named) || !named.every((name) => typeof name === 'string')) return [];
  return named.map((name) => {
    const found = confine(name, bounds);
    if ('path' in found && statIfAny(found.path)?.isFile()) return found.path;
    const fault = 'fault' in found ? found.fault : `${name} is not a file.`;
    throw new CallError(
      'tool_failed',
      `The tool ran, but its "attachments" cannot be sent: ${fault}`,
    );
  });
}

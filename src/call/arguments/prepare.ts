import { CallError } from '../../tool/outcome.ts';
import type { JsonObject, Schema } from '../../tool/schema.ts';
import { type Bounds, confine } from '../confine.ts';
import { convert } from './convert.ts';
import { validatorFor } from './validate.ts';

/** The arguments as the tool gets them. Throws where the call must be refused. */
export function prepareArguments(given: JsonObject, schema: Schema, bounds: Bounds): JsonObject {
  const validator = validatorFor(schema);
  // Gemini CLI adds this one to order a turn's calls.
  const { wait_for_previous: _, ...own } = given;
  let hasPaths = false;
  const notePath = (path: string): string => {
    hasPaths = true;
    return path;
  };
  const args = convert(own, schema, '', { validator, onPath: notePath }) as JsonObject;
  const faults = validator.faults(args, schema);
  if (faults.length > 0) throw new CallError('invalid_arguments', faults.join(' '));
  if (!hasPaths) return args;

  // Paths come last, so that a pattern is held against what the caller wrote.
  const onPath = (path: string, place: string): string => {
    const found = confine(path, bounds);
    if ('path' in found) return found.path;
    throw new CallError('invalid_arguments', `"${place}": ${found.fault}`);
  };
  return convert(args, schema, '', { validator, onPath }) as JsonObject;
}

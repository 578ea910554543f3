import type { Catalog } from '../../tool/catalog.ts';
import { CallError } from '../../tool/outcome.ts';
import type { JsonObject } from '../../tool/schema.ts';
import type { Tool } from '../../tool/tool.ts';
import type { Variables } from '../environment.ts';
import { unmet } from '../requirements.ts';
import type { Running, Sinks } from '../run.ts';
import { runScript } from '../run-script.ts';
import type { Pool } from '../worker/pool.ts';
import type { Setup } from '../worker/protocol.ts';
import { interpreterFor } from './interpreter.ts';
import { scriptCommand } from './script.ts';

/** Gathers all that a call needs, and gives what starts it. Throws where something is lacking. */
export async function starterFor(
  tool: Tool,
  args: JsonObject,
  variables: Variables,
  catalog: Catalog,
  pool: Pool,
): Promise<(sinks: Sinks) => Promise<Running>> {
  const cwd = catalog.project.root;
  const interpreter = interpreterFor(tool, variables, catalog.project);
  const { words, env } = interpreter;
  const lacking = unmet(tool, env, cwd);
  if (lacking.length > 0) throw new CallError('missing_requirement', lacking.join(' '));

  const setup = await setupFor(tool, catalog);
  const input = JSON.stringify(args);
  if (setup?.function) {
    return (sinks) => pool.run({ name: tool.name, words, env, cwd, setup }, input, sinks);
  }
  // A wrapped program has its arguments in its words, and one like `grep` would search its stdin.
  const stdin = tool.program.kind === 'command' ? undefined : `${input}\n`;
  return async (sinks) =>
    runScript({ ...scriptCommand(tool, interpreter, args), cwd, setup }, stdin, sinks);
}

async function setupFor(tool: Tool, catalog: Catalog): Promise<Setup | undefined> {
  const { program, file } = tool;
  // A personal tool must not pick up modules from whatever folder it is used in.
  const root = tool.personal ? tool.importRoot : catalog.project.root;
  switch (program.kind) {
    case 'node-function':
      return { file, url: await catalog.moduleUrl(tool), function: 'default' };
    case 'node-script':
      return { file, url: await catalog.moduleUrl(tool) };
    case 'python-function':
      return { file, root, function: program.function, signature: program.signature };
    case 'python-script':
      return { file, root };
    default:
      return undefined;
  }
}

import type { Command } from './launch/interpreter.ts';
import type { ScriptFile } from './launch/script-file.ts';
import { startGroup } from './process/group.ts';
import type { Ending, Running, Sinks } from './run.ts';
import type { Setup } from './worker/protocol.ts';
import { replyReader } from './worker/replies.ts';

/** Starts a tool that runs once. With `setup`, a worker program loads it as the main module. */
export async function runScript(
  command: Command & ScriptFile & { cwd: string; setup?: Setup },
  input: string | undefined,
  sinks: Sinks,
): Promise<Running> {
  const group = await startGroup({
    ...command,
    input,
    channel: command.setup !== undefined,
    onStdout: sinks.stdout,
    onStderr: sinks.stderr,
  });
  void group.ended.then(command.discard);
  let said: Ending | undefined;
  group.channel?.on(
    'data',
    replyReader(sinks.reply, (header) => (said = header)),
  );
  group.channel?.write(`${JSON.stringify(command.setup)}\n`);
  return { ended: group.ended.then((exit) => said ?? exit), stop: group.stop };
}

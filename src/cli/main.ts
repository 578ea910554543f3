import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UsageError, UserError } from '../tool/problem.ts';
import { red } from './style.ts';

type Module = { define(command: Command): void };

/** In the order of `--help`. Each loads only when it is needed. */
const COMMANDS: Record<string, () => Promise<Module>> = {
  init: () => import('./commands/init.ts'),
  new: () => import('./commands/new.ts'),
  list: () => import('./commands/list.ts'),
  run: () => import('./commands/run.ts'),
  try: () => import('./commands/try.ts'),
  test: () => import('./commands/test.ts'),
  doctor: () => import('./commands/doctor.ts'),
  log: () => import('./commands/log.ts'),
  connect: () => import('./commands/connect.ts'),
  disconnect: () => import('./commands/disconnect.ts'),
  allow: () => import('./commands/allow.ts'),
  serve: () => import('./commands/serve.ts'),
  skill: () => import('./commands/skill.ts'),
  extension: () => import('./commands/extension.ts'),
  completion: () => import('./commands/completion.ts'),
};

export async function createProgram(only?: string): Promise<Command> {
  const program = new Command('dogu')
    .description('One file, one tool: project tools for Gemini CLI, MCP and Agent Skills.')
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride();
  const all = Object.entries(COMMANDS);
  const named = all.filter(([name]) => name === only);
  for (const [name, load] of named.length > 0 ? named : all) {
    (await load()).define(program.command(name));
  }
  return program;
}

export async function main(words: string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // The reader has seen enough, as in `dogu log | head`.
    if (error.code === 'EPIPE') process.exit();
    throw error;
  });
  try {
    const program = await createProgram(words[0]);
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // A refusal of the system's, such as a read-only folder, is the user's to mend too.
  if (!(error instanceof UserError || (error instanceof Error && 'syscall' in error))) throw error;
  process.stderr.write(`${red('error:')} ${error.message}\n`);
  return error instanceof UsageError ? 2 : 1;
}

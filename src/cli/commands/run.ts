import type { Command } from 'commander';
import { openCatalog } from '../../catalog/open.ts';
import { runTool } from '../run/run-tool.ts';

export function define(command: Command): void {
  command
    .summary('Call a tool and print its result')
    .description(
      'Call a tool and print its result. In a pipe, the output is exactly what the model would get. `dogu run NAME --help` shows the flags of a tool; the options below go before NAME.',
    )
    .usage('[options] <name> [--arg value ... | JSON | -]')
    .argument('<name>', 'the tool')
    .argument('[arguments...]', 'flags, one JSON object, or - for JSON on stdin')
    .option('--json', 'print what the model would get, also on a terminal')
    .passThroughOptions()
    .action(async (name: string, words: string[], { json }: { json?: boolean }) => {
      const forPerson = process.stdout.isTTY && !json;
      process.exitCode = await runTool(openCatalog(), [name, ...words], {
        name: 'cli',
        command: 'dogu run',
        terminal: forPerson ? (await import('../run/terminal.ts')).terminal : undefined,
      });
    });
}

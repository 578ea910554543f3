import type { Command } from 'commander';

export function define(command: Command): void {
  command
    .summary('Call a tool through the real Gemini CLI')
    .description(
      'Call a tool through your installed Gemini CLI, and show what the model was offered and what it got. The model is scripted, so no key or network is needed. The tool really runs.',
    )
    .usage('[options] <name> [--arg value ... | JSON | -]')
    .argument('<name>', 'the tool')
    .argument('[arguments...]', 'flags, one JSON object, or - for JSON on stdin')
    .option('--json', 'print JSON')
    .passThroughOptions()
    .action(async (name: string, words: string[], options: { json?: boolean }) => {
      const { tryTool } = await import('../try/try-tool.ts');
      await tryTool(name, words, options);
    });
}

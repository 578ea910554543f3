import { oneLine } from '../../cli/plain.ts';
import { commandLine, summary } from '../../cli/run/help.ts';
import { isSwitch, type Parameter, parametersOf } from '../../cli/run/parameters.ts';
import { RESULT_BYTES } from '../../tool/limits.ts';
import { offeredSchema } from '../../tool/offer.ts';
import type { Tool } from '../../tool/tool.ts';

const RUN = 'node scripts/run.mjs';

const HOW_TO_RUN = `## Tools

Run a tool with the shell, from the user's project folder: \`${RUN} TOOL --flag value\`. In each command, put this skill's folder in front of \`scripts/run.mjs\`.

Give the arguments as flags, as one JSON object, or as \`-\` with the JSON on stdin. Repeat a flag to give a list. The output is one JSON value. A failure exits 1 with \`{"error": {"code", "message"}}\`, and the message says how to try again. Output that was cut names the file with all of it under \`full_output\`.`;

/** The part of SKILL.md that tells a model how to call each tool. */
export function instructions(tools: Tool[]): string {
  const full = [HOW_TO_RUN, ...tools.flatMap(entry)].join('\n\n');
  // Hosts cut what a skill's activation gives as they cut any result.
  if (Buffer.byteLength(full) <= RESULT_BYTES) return full;
  const index = tools.map((tool) => `- \`${tool.name}\`: ${shorten(summary(tool), 60)}`);
  const lookUp = `Before calling a tool, get its arguments and examples with \`${RUN} TOOL --help\`.`;
  return [HOW_TO_RUN, lookUp, index.join('\n')].join('\n\n');
}

/** What the skill does and when to use it, from what its tools say of themselves. */
export function defaultDescription(name: string, tools: Tool[], room: number): string {
  const lead = `Runs the ${name} tools. Use when the task calls for one of these:`;
  const firstSentence = (tool: Tool): string =>
    summary(tool).replace(/(?<=\S{2})[.。](\s.*)?$/, '');
  const full = `${lead} ${tools.map((tool) => `${firstSentence(tool)} (${tool.name})`).join('; ')}.`;
  if (full.length <= room) return full;
  const share = Math.floor((room - lead.length) / tools.length) - 2;
  const brief = (tool: Tool): string => {
    const left = share - tool.name.length - 3;
    return left < 20 ? tool.name : `${shorten(firstSentence(tool), left)} (${tool.name})`;
  };
  return shorten(`${lead} ${tools.map(brief).join('; ')}.`, room);
}

export function shorten(text: string, room: number): string {
  if (text.length <= room) return text;
  return `${text.slice(0, Math.max(0, room - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}

function entry(tool: Tool): string[] {
  const parameters = parametersOf(tool.inputSchema);
  const examples = tool.examples.flatMap(({ args, result }) => [
    commandLine(RUN, tool, args),
    ...(result === undefined ? [] : [`# gives at least ${oneLine(JSON.stringify(result))}`]),
  ]);
  const needsNothing = !parameters.some((one) => one.required && one.default === undefined);
  const commands = examples.length === 0 && needsNothing ? [`${RUN} ${tool.name}`] : examples;
  return [
    `### ${tool.name}${tool.readonly ? ' (read-only)' : ''}`,
    ...tool.description.split(/\n\s*\n/).map(paragraph),
    parameters.map((parameter) => argument(parameter, tool)).join('\n'),
    commands.length > 0 ? ['```sh', ...commands, '```'].join('\n') : '',
  ].filter(Boolean);
}

function argument(parameter: Parameter, { inputSchema }: Tool): string {
  const { name, flag, type, list, required, choices, description, default: preset } = parameter;
  const isJson = type === 'object' || type === 'array';
  const facts = [
    isSwitch(parameter) ? `switch; off with \`${oneLine(flag)}=false\`` : type,
    isJson &&
      `JSON by the schema ${JSON.stringify(offeredSchema(inputSchema).properties?.[name] ?? {})}`,
    list && 'repeatable',
    required && 'required',
    choices.length > 0 && `one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}`,
    preset !== undefined && preset !== null && `default ${JSON.stringify(preset)}`,
  ];
  const about = `(${facts.filter(Boolean).join(', ')})${description && `: ${description}`}`;
  return `- \`${oneLine(flag)}\` ${paragraph(about)}`;
}

/** One line that opens no heading, fence or comment, whatever the text holds. */
function paragraph(text: string): string {
  return oneLine(text)
    .replace(/^(?=#|```|~~~|---|===|<)/, '\\')
    .replace(/(?<!\\)<!--/g, '\\<!--');
}

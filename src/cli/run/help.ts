import type { Json, JsonObject } from '../../tool/schema.ts';
import type { Tool } from '../../tool/tool.ts';
import { bold, cyan, dim } from '../colour.ts';
import { clip, columns, definitions, wrap } from '../layout.ts';
import { oneLine, plain, plainJson } from '../plain.ts';
import { isSwitch, type Parameter, parametersOf } from './parameters.ts';

/** A tool's `--help`. `command` is what stands before the tool's name. */
export function toolHelp(tool: Tool, command: string): string[] {
  const required = parametersOf(tool.inputSchema).filter((parameter) => parameter.required);
  const usage = [command, tool.name, ...required.map(flagUsage), '[flags]'].join(' ');
  return [
    ...wrap(plain(tool.description)),
    ...section('Usage', [`  ${usage}`, `  ${command} ${tool.name} JSON | -`]),
    ...argumentsAndExamples(tool, command),
  ];
}

export function argumentsAndExamples(tool: Tool, command: string): string[] {
  const parameters = parametersOf(tool.inputSchema);
  const rows = parameters.map((one): [string, string] => [cyan(flagUsage(one)), explain(one)]);
  const examples = tool.examples.map(({ args }) => `  ${commandLine(command, tool, args)}`);
  return [...section('Arguments', definitions(rows)), ...section('Examples', examples)];
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', bold(`${title}:`), ...lines];
}

/** One line for each tool: its name, any note on it, and the start of its description. */
export function toolTable(tools: Tool[], note: (tool: Tool) => string = () => ''): string[] {
  const rows = tools.map((tool) => [bold(tool.name), note(tool) + summary(tool)]);
  return columns(rows).map((line) => clip(line));
}

export function summary({ description }: Tool): string {
  return oneLine(description.split(/\n\s*\n/, 1)[0] ?? '');
}

/** A command that makes this call when pasted into a POSIX shell. */
export function commandLine(command: string, tool: Tool, args: JsonObject): string {
  const parameters = parametersOf(tool.inputSchema);
  const flags = Object.entries(args).map(([name, value]) => {
    const parameter = parameters.find((one) => one.name === name);
    return parameter && flagWords(parameter, value);
  });
  const words = flags.every((flag) => flag !== undefined)
    ? flags.flat()
    : [plainJson(JSON.stringify(args))];
  return [command, tool.name, ...words.map(quote)].join(' ');
}

/** Nothing where only JSON says it exactly. */
function flagWords(parameter: Parameter, value: Json): string[] | undefined {
  const { flag, type, list } = parameter;
  if (list || oneLine(flag) !== flag) return undefined;
  if (isSwitch(parameter) && typeof value === 'boolean') return [value ? flag : `${flag}=false`];
  if (typeof value === 'number' && ['integer', 'number'].includes(type)) return [flag, `${value}`];
  return typeof value === 'string' && value === oneLine(value) ? [flag, value] : undefined;
}

function quote(word: string): string {
  return /^[\p{L}\p{N}_./-][\p{L}\p{N}_./:=@,+-]*$/u.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

function flagUsage(parameter: Parameter): string {
  const { flag, type, list } = parameter;
  if (isSwitch(parameter)) {
    return oneLine(parameter.default === true ? `--[no-]${flag.slice(2)}` : flag);
  }
  const shown = type === 'object' || type === 'array' ? 'json' : type;
  return oneLine(`${flag} <${shown}>${list ? '...' : ''}`);
}

function explain({ description, required, choices, default: preset }: Parameter): string {
  const facts = [
    required && 'required',
    choices.length > 0 && `one of: ${choices.map(choiceText).join(', ')}`,
    preset !== undefined && preset !== null && `default: ${JSON.stringify(preset)}`,
  ].filter(Boolean);
  const aside = facts.length > 0 ? dim(oneLine(`(${facts.join('; ')})`)) : '';
  return `${oneLine(description)} ${aside}`.trim();
}

export function choiceText(choice: Json): string {
  return typeof choice === 'string' ? choice : JSON.stringify(choice);
}

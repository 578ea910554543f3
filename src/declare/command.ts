import { didYouMean } from '../tool/nearest.ts';
import type { Schema } from '../tool/schema.ts';
import type { Declaration, Template, Word } from '../tool/tool.ts';
import { Fault } from './fault.ts';
import { type Described, declared, readHeader } from './header/header.ts';
import { paramsSchema } from './header/params.ts';
import type { Source } from './source.ts';
import { readTemplate } from './template.ts';

const INTERPRETER = /(^|\/)((ba|z|da|k|fi)?sh|pwsh|python[\d.]*|node|ruby|perl|php)$/;
/** Options after a script or a module are its own. */
const SCRIPT = /^(-m|[\w./-]*[./][\w-]+)$/;
const CODE_OPTION = /^(-[a-z]*[ce]|-r|--eval|-Command)$/;

/** A `NAME.tool` file: a header without comment marks. Lines that start with `#` are remarks. */
export function declareCommand({ text }: Source, sidecar?: Described): Declaration {
  const lines = text.split('\n').map((text, at) => ({ text, line: at + 1 }));
  const header = readHeader(lines.filter(({ text }) => !/^\s*#/.test(text)));
  const [command, second] = header.commands;
  if (!command && /^\s*(#|\/\/)\s*@command/m.test(text)) {
    throw new Fault(1, 'A .tool file has no comment marks. Remove them from its header.');
  }
  if (!command) {
    throw new Fault(1, 'This file has no @command. Add a line like: @command git log -n {count}');
  }
  if (second) throw new Fault(second.line, 'A tool has one @command. For more, write a script.');

  const fix = 'Start the file with a line that says what it does.';
  const described = sidecar ?? declared(header, paramsSchema(header.params), fix);
  const properties = described.inputSchema.properties ?? {};
  const template = readTemplate(command, Object.keys(properties));
  const fault = templateFault(template, properties);
  if (fault) throw new Fault(command.line, fault);
  return { ...described, program: { kind: 'command', template } };
}

function templateFault(template: Template, properties: Record<string, Schema>): string | undefined {
  const words = template.flat();
  const [program] = words;
  if (!program || template[0]?.length !== 1 || namesIn(program).length > 0) {
    return 'A @command starts with a fixed program, or the model could run any. Name the program.';
  }
  if (/^\w+=/.test(fixedText(program))) {
    return 'No shell reads a @command. To set a variable, start with: env NAME=value';
  }

  const used = words.flatMap(namesIn);
  const unknown = used.find((name) => !Object.hasOwn(properties, name));
  if (unknown) {
    const hint = didYouMean(unknown, Object.keys(properties));
    return `{${unknown}} has no @param.${hint} For plain braces, put them in single quotes.`;
  }
  const lists = (word: Word): number =>
    namesIn(word).filter((name) => properties[name]?.type === 'array').length;
  if (words.some((word) => lists(word) > 1)) return 'One word holds two lists. Give each its own.';

  const code = words.find(
    (word, at) =>
      namesIn(word).some((name) => isFreeText(properties[name] ?? {})) &&
      words.slice(0, at).some((before) => INTERPRETER.test(fixedText(before))) &&
      !words.slice(1, at).some((before) => SCRIPT.test(fixedText(before))) &&
      CODE_OPTION.test(fixedText(words[at - 1] ?? [])),
  );
  if (code) {
    return `{${namesIn(code)[0]}} would be run as code. Pass it as a word of its own after the code, or write a script.`;
  }

  const unused = Object.keys(properties).find((name) => !used.includes(name));
  return unused && `The @command never uses {${unused}}. Add it, or remove its @param.`;
}

function isFreeText(schema: Schema): boolean {
  return !schema.enum && !['integer', 'number', 'boolean'].includes(String(schema.type));
}

function namesIn(word: Word): string[] {
  return word.flatMap((part) => (typeof part === 'string' ? [] : part.argument));
}

function fixedText(word: Word): string {
  return word.filter((part) => typeof part === 'string').join('');
}

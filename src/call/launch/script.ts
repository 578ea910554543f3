import { CallError } from '../../tool/outcome.ts';
import type { JsonObject } from '../../tool/schema.ts';
import { readTextIfAny } from '../../tool/text.ts';
import type { Tool } from '../../tool/tool.ts';
import { commandWords } from '../command-words.ts';
import type { Variables } from '../environment.ts';
import type { Command } from './interpreter.ts';
import { type ScriptFile, scriptFile, WORD_BYTES } from './script-file.ts';

/** macOS takes 1 MiB for all words and variables together. */
const ALL_VARIABLES_BYTES = 512 * 1024;

/** The whole command line of a tool that runs once for each call. */
export function scriptCommand(
  tool: Tool,
  { words, env }: Command,
  args: JsonObject,
): Command & ScriptFile {
  const { program, file } = tool;
  if (program.kind === 'adopted') return { words: [...words, tool.name], env };
  if (program.kind === 'command') {
    const filled = commandWords(program.template, args, tool.inputSchema).slice(1);
    return { words: [...words, ...filled], env };
  }
  const all = { ...env, ...argumentVariables(args, file) };
  if (program.kind !== 'script' || program.interpreter.length === 0) return { words, env: all };
  const script = scriptFile(words[0] ?? '', file);
  return { ...script, words: [...words, ...script.words], env: all };
}

/** A value that no variable can hold is left to stdin, unless the script looks for the variable. */
function argumentVariables(args: JsonObject, file: string): Variables {
  const variables: Variables = {};
  let room = ALL_VARIABLES_BYTES;
  for (const [key, value] of Object.entries(args)) {
    const name = `ARG_${key.toUpperCase().replace(/[^\w\u0080-\uffff]/g, '_')}`;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const bytes = Buffer.byteLength(name + text);
    if (bytes <= Math.min(room, WORD_BYTES) && !text.includes('\0')) {
      variables[name] = text;
      room -= bytes;
    } else if (readTextIfAny(file)?.includes(name)) {
      throw text.includes('\0')
        ? new CallError(
            'invalid_arguments',
            `"${key}" holds a NUL, which ${name} cannot carry. Leave it out.`,
          )
        : new CallError(
            'too_large',
            `"${key}" is too large for the variable ${name}. Send less than 127 KiB, or have the tool read its JSON from stdin.`,
          );
    }
  }
  return variables;
}

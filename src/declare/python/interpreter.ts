import { basename, extname } from 'node:path';
import type { Python } from '../../tool/tool.ts';
import { shebang } from '../shebang.ts';
import type { Source } from '../source.ts';

const METADATA = /^# \/\/\/ script[ \t]*\n(?:#.*\n)*?# \/\/\/[ \t]*$/m;

/** Which Python runs a file. */
export function pythonOf(text: string): Python {
  if (METADATA.test(text)) return { from: 'uv' };
  const interpreter = shebang(text) ?? ['python'];
  if (isUvRun(interpreter)) {
    const options = interpreter.slice(2).filter((word) => !/^(-s|--script|python3?)$/.test(word));
    // With no block there is no environment of the script's own, and `--with` has to reach uv.
    return { from: 'shebang', interpreter: [...interpreter.slice(0, 2), ...options, 'python'] };
  }
  const isGeneric = /^((\/usr)?\/bin\/)?python3?( -u)?$/.test(interpreter.join(' '));
  return isGeneric ? { from: 'project' } : { from: 'shebang', interpreter };
}

export function isPython({ file, text, compiled }: Source): boolean {
  if (compiled) return false;
  const words = shebang(text) ?? [];
  const named = /^(python|pypy)[\d.]*$/.test(basename(words[0] ?? ''));
  return extname(file).toLowerCase() === '.py' || named || isUvRun(words);
}

function isUvRun([program = '', command]: string[]): boolean {
  return basename(program) === 'uv' && command === 'run';
}

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Linux takes 128 KiB for one word or variable. */
export const WORD_BYTES = 127 * 1024;

/** The words that hand a script to its interpreter, and what to do once it has run. */
export interface ScriptFile {
  words: string[];
  discard?: () => void;
}

export function scriptFile(interpreter: string, file: string): ScriptFile {
  const bytes = readFileSync(file);
  // A lone CR ends a line only in a file that has no LF. Elsewhere it is part of a string.
  const lineEnd = bytes.includes('\n') ? '\r\n' : '\r';
  const text = new TextDecoder().decode(bytes).replaceAll(lineEnd, '\n');
  const program = basename(interpreter);
  const isShell = /^(ba|da|k|z|a)?sh$/.test(program);
  if (isShell && bytes.length <= WORD_BYTES && !text.includes('\0')) {
    // A shell stumbles on a BOM or CRLF, and reads its file as it goes, so that an edit derails a
    // call under way. It gets the text instead, with the file as `$0` and for BASH_SOURCE.
    return { words: ['-c', text.replace(/(?<=\$\{?)BASH_SOURCE(\[0\])?(?![\w[])/g, '0'), file] };
  }
  // Node and PHP stumble on a BOM too, whereas Windows PowerShell needs it.
  const hasBom = bytes[0] === 0xef && !/^(pwsh|powershell)/.test(program);
  const misread = bytes.includes(lineEnd) && (isShell || lineEnd === '\r');
  return hasBom || misread ? cleanCopy(file, text) : { words: [file] };
}

/** The copy lies beside the script, so that it finds the same neighbours. */
function cleanCopy(file: string, text: string): ScriptFile {
  const copy = join(dirname(file), `.${Math.random().toString(36).slice(2)}.${basename(file)}`);
  try {
    writeFileSync(copy, text, { flag: 'wx' });
    return { words: [copy], discard: () => rmSync(copy, { force: true }) };
  } catch {
    return { words: [file] };
  }
}

/** Ends the reading of one file. The message names the cause and the fix. */
export class Fault extends Error {
  readonly line: number;
  /** Set where the fault lies in another file than the tool's own. */
  readonly file: string | undefined;

  constructor(line: number, message: string, file?: string) {
    super(message);
    this.line = line;
    this.file = file;
  }
}

/** The line, from 1, that an offset lies in. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

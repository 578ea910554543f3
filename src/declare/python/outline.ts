/** A logical line without its comments, and the lines indented below it. */
export interface Statement {
  text: string;
  line: number;
  body: Statement[];
}

const TOKEN =
  /#.*|("""|''')[^"'\\]*(?:(?:\\[^]|(?!\1)["'])[^"'\\]*)*\1|(["'])(?:\\.|\\\n|(?!\2)[^\\\n])*\2|\\\n|[^#"'\\()[\]{}:\n]+|[^]/g;

/**
 * Cuts a module into statements by brackets and indentation alone. Only signatures and types go on
 * to the parser, so a function's body costs nothing, and may use syntax that the parser lacks.
 */
export function outline(source: string): Statement[] {
  const module: Statement[] = [];
  const open: { indent: number; body: Statement[] }[] = [];
  let [text, depth, line] = ['', 0, 1];
  const end = (): void => {
    const indent = text.search(/\S/);
    if (indent >= 0) {
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
      const body: Statement[] = [];
      (open.at(-1)?.body ?? module).push({ text: text.trim(), line, body });
      open.push({ indent, body });
    }
    line += text.split('\n').length - 1;
    text = '';
  };
  for (const [token] of source.matchAll(TOKEN)) {
    if (!token.startsWith('#')) text += token;
    if (token === '\n' && depth <= 0) end();
    if (token === ':' && depth === 0 && /^\s*((async\s+)?def|class)\s/.test(text)) {
      // A body may follow on the same line.
      const indent = ' '.repeat(text.search(/\S/) + 1);
      end();
      text = indent;
    }
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token)) depth--;
  }
  end();
  return module;
}

export function isDocstring(statement: Statement | undefined): statement is Statement {
  return /^[ru]?(["']).*\1$/is.test(statement?.text ?? '');
}

import type { Statement } from './outline.ts';

/** The names that a file binds at its top level. */
export interface Module {
  /** A name as it is where it was imported from: `t.List` is `typing.List`. */
  qualified(name: string): string;
  classes: Map<string, Statement & { decorators: string[] }>;
  functions: Map<string, Statement>;
  /** What is assigned to a name, which may be a type. */
  values: Map<string, { text: string; line: number }>;
}

const DEFINITION =
  /^((async\s+)?def\s|class\s|@|import\s|from\s|[ru]?["']|(type\s+)?\w+\s*(:[^=]+)?=)/i;
const SETUP =
  /^(sys\.path|os\.environ|logging\.basicConfig|warnings\.|matplotlib\.use|load_dotenv|pass$)/;

export function readModule(statements: Statement[]): Module {
  const imports = new Map<string, string>();
  const module: Module = {
    qualified: (name) => name.replace(/^\w+/, (first) => imports.get(first) ?? first),
    classes: new Map(),
    functions: new Map(),
    values: new Map(),
  };
  let decorators: string[] = [];
  // Imports often stand under `try` or `if`.
  const guarded = (statement: Statement): Statement[] =>
    /^(try|except|if|elif|else)\b/.test(statement.text)
      ? statement.body.filter(isImport)
      : [statement];

  for (const statement of statements.flatMap(guarded)) {
    const { text, line } = statement;
    const [, keyword, defined = ''] =
      /^(?:async\s+)?(def|class)\s+([\p{ID_Continue}]+)/u.exec(text) ?? [];
    const [, assigned, value = ''] =
      /^(?:type\s+)?(\p{ID_Continue}+)\s*(?::[^=]+)?=(?!=)\s*(.*)/su.exec(text) ?? [];
    if (keyword === 'def') module.functions.set(defined, statement);
    else if (keyword === 'class') module.classes.set(defined, { ...statement, decorators });
    else if (isImport(statement))
      for (const [name, origin] of imported(text)) imports.set(name, origin);
    else if (assigned) module.values.set(assigned, { text: value, line });
    decorators = text.startsWith('@') ? [...decorators, text.slice(1).replace(/\(.*/s, '')] : [];
  }
  return module;
}

/** Whether running the file does more than define names and set things up. */
export function doesWork(statements: Statement[]): boolean {
  return statements.some(({ text, body }) =>
    /^(try|except|if|elif|else)\b.*:$/s.test(text)
      ? doesWork(body)
      : !DEFINITION.test(text) && !SETUP.test(text),
  );
}

function isImport({ text }: Statement): boolean {
  return /^(import|from)\s/.test(text);
}

function imported(text: string): [string, string][] {
  const [, from, list = ''] = /^(?:from\s+(\S+)\s+)?import\b([^;]*)/.exec(text) ?? [];
  return [...list.matchAll(/([\w.]+)(?:\s+as\s+(\w+))?/g)].map(([, name = '', alias]) => [
    alias ?? name,
    from ? `${from}.${name}` : name,
  ]);
}

import { parser } from '@lezer/python';
import type { Json } from '../../tool/schema.ts';
import { Fault, lineAt } from '../fault.ts';

export type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

/** As much of a Python expression as types and defaults need. */
export type Expression = { text: string } & (
  | { kind: 'name' | 'other' }
  | { kind: 'literal'; value: Json }
  | { kind: 'union' | 'list' | 'dict'; items: Expression[] }
  | { kind: 'subscript'; name: string; items: Expression[] }
  | Call
);
export type Call = {
  kind: 'call';
  name: string;
  items: Expression[];
  keywords: Map<string, Expression>;
};

const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
};

/** The syntax tree of one statement. */
export function parseStatement(text: string, line: number): SyntaxNode {
  const tree = parser.parse(`${text}\n`);
  tree.iterate({
    enter({ type, from }) {
      if (!type.isError) return;
      const at = line + lineAt(text, from) - 1;
      throw new Fault(at, 'This is not Python that dogu can read. Check its syntax.');
    },
  });
  return tree.topNode.firstChild ?? tree.topNode;
}

export function parseExpression(text: string, line: number): Expression {
  // Most annotations are one name, which needs no parser.
  if (/^(str|int|float|bool|Path)$/.test(text)) return { kind: 'name', text };
  // The parser takes `1.` for the start of an attribute.
  const source = `(${/["']/.test(text) ? text : text.replace(/\b(\d+)\.(?!\w)/g, '$1.0')})`;
  const statement = parseStatement(source, line);
  return expression(statement.firstChild ?? statement, source);
}

export function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function expression(node: SyntaxNode, source: string): Expression {
  const textOf = (part: SyntaxNode | null): string => source.slice(part?.from, part?.to);
  const text = textOf(node);
  const inside = (parent: SyntaxNode | null): Expression[] =>
    childrenOf(parent)
      .filter(({ name }) => !/^([()[\]{},:]|BitOp)$/.test(name))
      .map((child) => expression(child, source));

  switch (node.name) {
    case 'VariableName':
      return { kind: 'name', text };
    case 'MemberExpression': {
      const subscript = node.getChild('Subscript');
      if (!subscript) return { kind: 'name', text };
      return { kind: 'subscript', name: textOf(node.firstChild), items: inside(subscript), text };
    }
    case 'BinaryExpression':
      if (textOf(node.getChild('BitOp')) !== '|') return { kind: 'other', text };
      return { kind: 'union', items: inside(node), text };
    case 'ParenthesizedExpression':
      return inside(node)[0] ?? { kind: 'other', text };
    case 'ArrayExpression':
    case 'TupleExpression':
    case 'SetExpression':
      return { kind: 'list', items: inside(node), text };
    case 'DictionaryExpression':
      return { kind: 'dict', items: inside(node), text };
    case 'CallExpression': {
      const call: Call = {
        kind: 'call',
        name: textOf(node.firstChild),
        items: [],
        keywords: new Map(),
      };
      const parts = inside(node.getChild('ArgList'));
      for (const [at, part] of parts.entries()) {
        if (parts[at - 1]?.text === '=') call.keywords.set(parts[at - 2]?.text ?? '', part);
        else if (part.text !== '=' && parts[at + 1]?.text !== '=') call.items.push(part);
      }
      return { ...call, text };
    }
    default: {
      const parts = node.name === 'ContinuedString' ? childrenOf(node).map(textOf) : [text];
      const values = node.name.endsWith('String') ? parts.map(stringValue) : [];
      const value =
        values.length > 0 && !values.includes(undefined) ? values.join('') : scalar(text);
      return value === undefined ? { kind: 'other', text } : { kind: 'literal', value, text };
    }
  }
}

/** The JSON value of an expression that is made of literals alone. */
export function literalValue(expression: Expression | undefined): Json | undefined {
  if (expression?.kind === 'literal') return expression.value;
  if (expression?.kind !== 'list' && expression?.kind !== 'dict') return undefined;
  const values = expression.items.map(literalValue);
  if (!values.every((value) => value !== undefined)) return undefined;
  if (expression.kind === 'list') return values;
  const entries = values.flatMap((key, at) => (at % 2 === 0 ? [[key, values[at + 1]]] : []));
  return entries.every(([key]) => typeof key === 'string')
    ? (Object.fromEntries(entries) as Json)
    : undefined;
}

function scalar(text: string): Json | undefined {
  if (text === 'None') return null;
  if (text === 'True' || text === 'False') return text === 'True';
  const value = /^[-+]?[\d.]/.test(text) ? Number(text.replaceAll('_', '')) : Number.NaN;
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

function stringValue(text: string): string | undefined {
  const [, prefix = '', , body] = /^([ru]?)("""|'''|"|')(.*)\2$/is.exec(text) ?? [];
  if (body === undefined || prefix.toLowerCase() === 'r') return body;
  if (body.includes('\\N{')) return undefined;
  return body.replace(/\\(x\w{2}|u\w{4}|U\w{8}|[0-7]{1,3}|.)/gs, (whole, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    return `\\'"`.includes(code) ? code : (ESCAPES[code] ?? whole);
  });
}

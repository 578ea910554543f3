import * as ts from 'typescript/ast';
import { type Checker, TypeFlags } from 'typescript/sync';
import { Fault, lineAt } from '../fault.ts';
import { fileHeader } from '../header/comments.ts';
import { type Described, declared, readHeader, refuseCommand } from '../header/header.ts';
import type { Line } from '../header/tags.ts';
import { argumentsSchema } from './arguments.ts';
import type { Exported } from './exported.ts';
import { commentAbove, faultAt, lineOf, statementOf } from './nodes.ts';

const NO_FUNCTION =
  'The default export is not a function that dogu can find. Write it like: export default function ({ name }: { name: string }) { … }';

/** What the default export's types and doc comment say. A script has no such export. */
export function describeFunction(
  exported: Exported,
  checker: Checker,
  sidecar?: Described,
): Described | undefined {
  const { file, syntaxError, nodes, type, signatures } = exported;

  if (syntaxError)
    throw new Fault(lineAt(file.text, syntaxError.pos), `Syntax error: ${syntaxError.text}`);
  const [node] = nodes;
  if (!node || !type) return undefined;
  if (signatures.length === 0) {
    if (exported.isCommonJs && !(type.flags & TypeFlags.Any)) return undefined;
    throw faultAt(node, NO_FUNCTION);
  }
  if (sidecar) return sidecar;
  if (signatures.length > 1) throw faultAt(node, 'A tool has one signature. Remove the overloads.');

  const comment = [...new Set(nodes)]
    .map((each) => commentAbove(statementOf(each)))
    .find((lines) => lines.length > 0);
  const header = { ...readHeader(comment ?? [], ownHeader(file)), line: lineOf(node) };
  refuseCommand(header);
  const schema = argumentsSchema(exported, header.params, checker);
  return declared(
    header,
    schema,
    'Put a /** doc comment */ that says what it does above the function.',
  );
}

/** The file's header. A comment right above its first declaration is about that declaration. */
function ownHeader({ text, statements }: ts.SourceFile): Line[] {
  const first = statements.find(
    (node) =>
      !ts.isImportDeclaration(node) && !/^(['"]use |const [^=]*= require\()/.test(node.getText()),
  );
  const above = text.slice(0, first?.getStart()).replace(/\r\n?/g, '\n');
  return fileHeader(above.replace(/(\/\*(?:(?!\*\/)[^])*\*\/|(\/\/.*\n[ \t]*)+)\n?[ \t]*$/, ''));
}

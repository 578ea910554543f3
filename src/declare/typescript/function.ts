import { type Project, SymbolFlags, TypeFlags } from 'typescript/sync';
import { Fault, lineAt } from '../fault.ts';
import { fileHeader } from '../header/comments.ts';
import { type Described, declared, readHeader, refuseCommand } from '../header/header.ts';
import type { Source } from '../source.ts';
import { argumentsSchema } from './arguments.ts';
import { commentAbove, faultAt, lineOf, statementOf } from './nodes.ts';

/** What the default export's types and doc comment say. A script has no such export. */
export function describeFunction(
  { program, checker }: Project,
  source: Source,
  sidecar?: Described,
): Described | undefined {
  const file = program.getSourceFile(source.file);
  if (!file) throw new Fault(1, 'Write the extension of this file in lower case.');
  const [broken] = program.getSyntacticDiagnostics(source.file);
  if (broken) throw new Fault(lineAt(file.text, broken.pos), `Syntax error: ${broken.text}`);

  const exports = new Map(
    [...(checker.getSymbolOfSourceFile(source.file)?.getExports().values() ?? [])].map((symbol) => [
      symbol.name,
      symbol,
    ]),
  );
  const exported = exports.get('default') ?? exports.get('export=');
  const exportNode = exported?.declarations[0]?.resolve();
  if (!exported || !exportNode) return undefined;
  const type = checker.getTypeOfSymbol(exported);
  const [signature, overload] = type.getCallSignatures();
  if (!signature) {
    if (!exports.has('default') && !(type.flags & TypeFlags.Any)) return undefined;
    throw faultAt(
      exportNode,
      'The default export is not a function that dogu can find. Write it like: export default function ({ name }: { name: string }) { … }',
    );
  }
  if (sidecar) return sidecar;
  if (overload) throw faultAt(exportNode, 'A tool has one signature. Remove the overloads.');

  const target = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const definition = signature.declaration?.resolve();
  const nodes = [exportNode, target.declarations[0]?.resolve(), definition].filter(
    (node) => node !== undefined,
  );
  const comment = nodes
    .map((node) => commentAbove(statementOf(node)))
    .find((lines) => lines.length > 0);
  const header = {
    ...readHeader(comment ?? [], fileHeader(source.text)),
    line: lineOf(exportNode),
  };
  refuseCommand(header);
  const schema = argumentsSchema(signature, nodes, header.params, checker);
  return declared(
    header,
    schema,
    'Put a /** doc comment */ that says what it does above the function.',
  );
}

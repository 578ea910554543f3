import * as ts from 'typescript/ast';
import {
  type Checker,
  type Project,
  type Signature,
  SymbolFlags,
  TypeFlags,
} from 'typescript/sync';
import type { Schema } from '../../tool/schema.ts';
import { definitions } from '../definitions.ts';
import { Fault, lineAt } from '../fault.ts';
import { fileHeader } from '../header/comments.ts';
import {
  type Described,
  declared,
  type Header,
  readHeader,
  refuseCommand,
} from '../header/header.ts';
import { withNote } from '../header/note.ts';
import { paramsSchema, readParam } from '../header/params.ts';
import type { Source } from '../source.ts';
import { destructured, withDefaults } from './defaults.ts';
import { commentAbove, faultAt, lineOf, statementOf } from './nodes.ts';
import { typeSchema } from './type-schema.ts';
import { refuseUnresolved } from './unresolved.ts';

const ONE_OBJECT =
  'A tool takes its arguments as one object. Write it like: function ({ name }: { name: string })';

/** What the default export's types and doc comment say. A script has no such export. */
export function describeFunction(
  { program, checker }: Project,
  source: Source,
  sidecar?: Described,
): Described | undefined {
  const file = program.getSourceFile(source.file);
  if (!file) throw new Fault(1, 'Write the extension of this file in lower case.');
  // In JavaScript the compiler also minds JSDoc that it cannot read, which Node does not.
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
  const schema = argumentsSchema(signature, nodes, header, checker);
  return declared(
    header,
    schema,
    'Put a /** doc comment */ that says what it does above the function.',
  );
}

function argumentsSchema(
  signature: Signature,
  nodes: ts.Node[],
  header: Header,
  checker: Checker,
): Schema {
  const [first, second] = nodes.map(parametersOf).find((list) => list.length > 0) ?? [];
  if (!first) return { type: 'object', properties: {} };
  if (first.dotDotDotToken || (second && !second.initializer && !second.questionToken))
    throw faultAt(first, ONE_OBJECT);

  // JavaScript may list the members as a script lists its arguments, with no object above them.
  const params = header.params.map(readParam);
  const names = destructured(first.name);
  const isWritten =
    first.type && !(first.type.flags & (ts.NodeFlags.Reparsed | ts.NodeFlags.JSDoc));
  const isFlat =
    params[0]?.type !== undefined &&
    !isWritten &&
    (names.includes(params[0].name) ||
      (names.length === 0 && params[0].name !== first.name.getText()));
  const schema = isFlat
    ? paramsSchema(header.params)
    : checkedSchema(signature, first, nodes, checker);

  for (const param of isFlat ? [] : params) {
    const name = param.name.replace(/^\w+\./, '');
    const member = schema.properties?.[name];
    if (member && !member.description && schema.properties)
      schema.properties[name] = withNote(member, param);
  }
  const missing = names.find(
    (name) => !schema.additionalProperties && schema.properties?.[name] === undefined,
  );
  if (missing && schema.properties)
    throw faultAt(first, `"${missing}" has no type. Declare it with the other arguments.`);
  return withDefaults(schema, first.name, checker);
}

function checkedSchema(
  signature: Signature,
  parameter: ts.ParameterDeclaration,
  nodes: ts.Node[],
  checker: Checker,
): Schema {
  const written = [parameter, ...nodes.filter(ts.isVariableDeclaration)].flatMap(
    ({ type }) => type ?? [],
  );
  refuseUnresolved(checker, [
    ...written,
    ...nodes.flatMap(
      (node) => ('typeParameters' in node && (node.typeParameters as ts.Node[])) || [],
    ),
  ]);
  const type = checker.getParameterType(signature, 0);
  const known = definitions();
  const place = { checker, definitions: known, node: parameter, name: 'the argument', depth: 0 };
  const schema = typeSchema(
    type.flags & TypeFlags.Union ? checker.getNonNullableType(type) : type,
    place,
  );
  if (Object.keys(schema).length === 0) {
    const fix =
      parameter.flags & ts.NodeFlags.JavaScriptFile
        ? '@param {string} name  What it is for.'
        : '({ name }: { name: string })';
    throw faultAt(parameter, `The arguments have no types. Write them like: ${fix}`);
  }
  if (schema.type !== 'object') throw faultAt(parameter, ONE_OBJECT);
  return known.attachTo(schema);
}

function parametersOf(node: ts.Node): readonly ts.ParameterDeclaration[] {
  if (ts.isVariableDeclaration(node) && node.initializer) return parametersOf(node.initializer);
  if (ts.isExportAssignment(node)) return parametersOf(node.expression);
  return 'parameters' in node
    ? ((node.parameters as ts.ParameterDeclaration[] | undefined) ?? [])
    : [];
}

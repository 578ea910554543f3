import type { Node, SourceFile } from 'typescript/ast';
import {
  type APIRequestGenerator,
  all,
  type Checker,
  type Diagnostic,
  type Project,
  type Signature,
  SymbolFlags,
  type Type,
} from 'typescript/sync';

/** What the compiler knows of a file's default export. */
export interface Exported {
  file: SourceFile;
  syntaxError?: Diagnostic;
  /** From the export to the function's definition. Empty where nothing is exported. */
  nodes: Node[];
  /** Whether it is `module.exports`, which a script may set too. */
  isCommonJs?: boolean;
  type?: Type;
  signatures: readonly Signature[];
  /** The type of the first parameter. */
  parameter?: Type;
}

const MEMBER_TYPES = new WeakMap<Type, readonly Type[]>();

/**
 * Each question to the compiler is a round trip to its process, which costs more than the answer.
 * As a generator, this asks for all the files of a batch in the same few trips.
 */
export function* findExport(
  { program, checker }: Project,
  path: string,
): APIRequestGenerator<Exported> {
  const [file, [syntaxError], module] = yield* all(
    program.getSourceFile.gen(path),
    program.getSyntacticDiagnostics.gen(path),
    checker.getSymbolOfSourceFile.gen(path),
  );
  if (!file) throw new Error('the compiler did not load it.');
  const exports = module ? [...(yield* module.getExports.gen()).values()] : [];
  const symbol = exports.find(({ name }) => name === 'default' || name === 'export=');
  if (!symbol || syntaxError) return { file, syntaxError, nodes: [], signatures: [] };

  const target =
    symbol.flags & SymbolFlags.Alias ? yield* checker.getAliasedSymbol.gen(symbol) : symbol;
  const type = yield* checker.getTypeOfSymbol.gen(symbol);
  const signatures = yield* type.getCallSignatures.gen();
  const [signature] = signatures;
  const handles = [symbol.declarations[0], target.declarations[0], signature?.declaration];
  const nodes = yield* all(...handles.flatMap((handle) => (handle ? [handle.resolve.gen()] : [])));
  const parameter = signature?.parameters.length
    ? yield* checker.getParameterType.gen(signature, 0)
    : undefined;
  if (parameter) yield* askAhead(parameter, checker, 2);
  return {
    file,
    nodes: nodes.filter((node) => node !== undefined),
    isCommonJs: symbol.name === 'export=',
    type,
    signatures,
    parameter,
  };
}

/** The types of an object's members, in the order of `getProperties`. */
export function memberTypes(type: Type, checker: Checker): readonly Type[] {
  return MEMBER_TYPES.get(type) ?? checker.getTypeOfSymbol(type.getProperties());
}

/** Asks now what building the schema will ask. A type remembers its answers. */
function* askAhead(type: Type, checker: Checker, depth: number): APIRequestGenerator<void> {
  let parts: readonly Type[] = [];
  if (type.isUnionType()) parts = yield* type.getTypes.gen();
  else if (type.isObjectType() && !type.isTypeReference()) {
    const [members] = yield* all(
      type.getProperties.gen(),
      type.getSymbol.gen(),
      type.getCallSignatures.gen(),
      type.getIndexInfos.gen(),
    );
    parts = yield* checker.getTypeOfSymbol.gen(members);
    MEMBER_TYPES.set(type, parts);
  }
  if (depth > 0) yield* all(...parts.map((part) => askAhead(part, checker, depth - 1)));
}

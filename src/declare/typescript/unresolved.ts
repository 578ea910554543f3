import * as ts from 'typescript/ast';
import { type Checker, SymbolFlags } from 'typescript/sync';
import { faultAt, isLibrary } from './nodes.ts';

/**
 * Follows every name that a type rests on. The checker quietly takes a name that it cannot find as
 * `any`, or as a base with no members, and the schema would come out wrong.
 */
export function refuseUnresolved(checker: Checker, start: ts.Node[]): void {
  const queue = new Set(start);

  function follow(name: ts.Node): void {
    const text = name.getText();
    if (
      text === 'const' ||
      (/^(integer|path)$/.test(text) && name.flags & ts.NodeFlags.JavaScriptFile)
    )
      return;
    const found = checker.getSymbolAtLocation(name);
    const symbol =
      found && found.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
    if (!symbol?.declarations.length) {
      if (ts.isIdentifier(name) && /^(undefined|globalThis)$/.test(text)) return;
      // The compiler itself knows JSDoc's `object`, `String` and the like.
      if (
        ts.isTypeReferenceNode(name.parent) &&
        !(checker.getTypeFromTypeNode(name.parent).flags & 1)
      )
        return;
      throw faultAt(
        name,
        `Cannot find the type ${text}. Import it from a file or package that is there, or use a type that JSON can carry.`,
      );
    }
    for (const handle of symbol.declarations) {
      if (isLibrary(handle.path) || handle.path.includes('/node_modules/')) continue;
      const declaration = handle.resolve();
      if (declaration && !ts.isSourceFile(declaration)) queue.add(declaration);
    }
  }

  function visit(node: ts.Node): void {
    if (ts.isTypeReferenceNode(node)) follow(node.typeName);
    else if (ts.isExpressionWithTypeArguments(node)) follow(node.expression);
    else if (ts.isTypeQueryNode(node)) follow(node.exprName);
    else if (ts.isImportTypeNode(node)) follow(node.qualifier ?? node.argument);
    else if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) {
      if (ts.isIdentifier(node.expression)) follow(node.expression);
    } else if (
      ts.isVariableDeclaration(node) &&
      node.initializer &&
      ts.isIdentifier(node.initializer)
    ) {
      follow(node.initializer);
    }
    if (!ts.isBlock(node)) node.forEachChild(visit);
  }

  for (const node of queue) visit(node);
}

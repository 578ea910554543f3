import * as ts from 'typescript/ast';
import {
  type Checker,
  ElementFlags,
  type Symbol,
  SymbolFlags,
  type Type,
  TypeFlags,
} from 'typescript/sync';
import type { Json, Schema } from '../../tool/schema.ts';
import type { Definitions } from '../definitions.ts';
import type { Fault } from '../fault.ts';
import { addMember, literals, record, tuple, union } from '../schemas.ts';
import { memberTypes } from './exported.ts';
import { documentedMember } from './member.ts';
import { faultAt, isLibrary } from './nodes.ts';

/** Where a type stands: the member that has it, for messages and for the order of its choices. */
export interface Place {
  checker: Checker;
  definitions: Definitions;
  node: ts.Node;
  name: string;
  depth: number;
  /** Whether the function's parameter has a written type. */
  annotated: boolean;
}

const DEEPEST = 32;

export function typeSchema(type: Type, place: Place): Schema {
  const { checker } = place;
  const inner = (part: Type): Schema => typeSchema(part, { ...place, depth: place.depth + 1 });
  if (place.depth > DEEPEST)
    throw faultAt(place.node, `The type of "${place.name}" nests without end. Use a simpler one.`);
  if (type.isErrorType())
    throw faultAt(
      place.node,
      `Cannot work out the type of "${place.name}". Check its imports, or write it out.`,
    );
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
  if (type.flags & TypeFlags.Boolean) return { type: 'boolean' };
  if (type.isLiteralType() && typeof type.value !== 'bigint') return literals([type.value]);
  if (type.flags & TypeFlags.StringLike) return { type: 'string' };
  if (type.flags & TypeFlags.Number) return { type: 'number' };
  if (type.flags & TypeFlags.Null) return { type: 'null' };
  if (type.flags & TypeFlags.NonPrimitive) return { type: 'object' };

  if (type.isUnionType()) {
    const members = type.getTypes().filter(({ flags }) => !(flags & TypeFlags.Undefined));
    return inWrittenOrder(union(members.map(inner)), type, place);
  }
  if (type.isIntersectionType()) {
    // A branded type, such as `string & { brand: 'id' }`.
    const primitive = type
      .getTypes()
      .find(({ flags }) => flags & (TypeFlags.StringLike | TypeFlags.NumberLike));
    if (primitive) return inner(primitive);
  } else if (type.isTypeParameter()) {
    const constraint = checker.getBaseConstraintOfType(type);
    return constraint ? inner(constraint) : {};
  } else if (!type.isObjectType()) throw notJson(type, place);

  return place.definitions.define(type.id, () => {
    if (type.isTupleType()) {
      const flags = type.getTarget().elementFlags;
      const items = checker.getTypeArguments(type).map(inner);
      const least = flags.filter((flag) => flag & ElementFlags.Required).length;
      if (!flags.some((flag) => flag & ElementFlags.Variable)) return tuple(items, least);
      return { type: 'array', items: union(items), minItems: least };
    }
    if (type.isTypeReference() && checker.isArrayType(type)) {
      return { type: 'array', items: union(checker.getTypeArguments(type).map(inner)) };
    }
    return objectSchema(type, place);
  });
}

function objectSchema(type: Type, place: Place): Schema {
  const symbol = type.getSymbol();
  const isBuiltIn =
    symbol &&
    symbol.flags & SymbolFlags.Interface &&
    symbol.declarations.some(({ path }) => isLibrary(path));
  if (isBuiltIn && symbol.name === 'Object') return { type: 'object' };
  if (
    isBuiltIn ||
    (symbol && symbol.flags & SymbolFlags.Class) ||
    type.getCallSignatures().length > 0
  ) {
    throw notJson(type, place);
  }
  const depth = place.depth + 1;
  const [index] = type.getIndexInfos();
  const isClosed = !index || index.valueType.flags & TypeFlags.Never;
  const others = isClosed ? undefined : typeSchema(index.valueType, { ...place, depth });
  const members = type.getProperties();
  if (members.length === 0 && others) return record(others);

  const schema: Schema = {
    type: 'object',
    properties: {},
    ...(others && { additionalProperties: others }),
  };
  const types = memberTypes(type, place.checker);
  for (const [at, member] of members.entries()) {
    const memberType = types[at];
    // `key?: never` says that a key is absent.
    if (!memberType || memberType.flags & (TypeFlags.Never | TypeFlags.Undefined)) continue;
    const mayBeAbsent =
      memberType.isUnionType() &&
      memberType.getTypes().some(({ flags }) => flags & TypeFlags.Undefined);
    const required = !(member.flags & SymbolFlags.Optional) && !mayBeAbsent;
    addMember(schema, member.name, memberSchema(member, memberType, { ...place, depth }), required);
  }
  return schema;
}

function memberSchema(member: Symbol, type: Type, outer: Place): Schema {
  const [handle] = member.declarations;
  const node = handle && !isLibrary(handle.path) ? handle.resolve() : undefined;
  const place = { ...outer, name: member.name, node: node ?? outer.node };
  // With no annotation, the members are those of the destructuring, which declares none.
  const isInferred = node
    ? ts.isBindingElement(node) ||
      (ts.isPropertyAssignment(node) && type.isErrorType()) ||
      (ts.isPropertySignatureDeclaration(node) && !node.type)
    : !outer.annotated;
  if (type.flags & TypeFlags.Any && isInferred)
    throw faultAt(place.node, `"${member.name}" has no type. Give it one.`);
  if (!node) return typeSchema(type, place);
  return documentedMember(node, () => typeSchema(type, place));
}

/** The checker sorts a union. Authors put the usual choice first, or go from low to high. */
function inWrittenOrder(schema: Schema, type: Type, { checker, node }: Place): Schema {
  if (!schema.enum) return schema;
  const isInline = node.getText().includes('|');
  const named = isInline
    ? undefined
    : checker.getNonNullableType(type).getAliasSymbol()?.declarations[0];
  const declaration = named && !isLibrary(named.path) ? named.resolve() : undefined;
  const written = [declaration?.getText(), node.getText(), node.getSourceFile().text]
    .join('\n')
    .replace(/["`]/g, "'");
  const position = (value: Json): number =>
    typeof value === 'string' ? written.indexOf(`'${value}'`) : 0;
  return { ...schema, enum: schema.enum.toSorted((a, b) => position(a) - position(b)) };
}

function notJson(type: Type, { checker, node, name }: Place): Fault {
  return faultAt(
    node,
    `JSON cannot carry "${name}", which is a ${checker.typeToString(type)}. Take text, numbers, booleans, lists or plain objects, and convert them in the function.`,
  );
}

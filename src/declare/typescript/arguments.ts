import * as ts from 'typescript/ast';
import { type Checker, TypeFlags } from 'typescript/sync';
import type { Schema } from '../../tool/schema.ts';
import { definitions } from '../definitions.ts';
import { Fault } from '../fault.ts';
import { withNote } from '../header/note.ts';
import { paramType } from '../header/param-type.ts';
import { type Param, paramsSchema } from '../header/params.ts';

import { destructured, withDefaults } from './defaults.ts';
import type { Exported } from './exported.ts';
import { faultAt, isFromJsDoc } from './nodes.ts';
import { typeSchema } from './type-schema.ts';
import { refuseUnresolved } from './unresolved.ts';

const ONE_OBJECT =
  'A tool takes its arguments as one object. Write it like: function ({ name }: { name: string })';

/** The schema of a function's one parameter. */
export function argumentsSchema(exported: Exported, params: Param[], checker: Checker): Schema {
  const [first, second] = exported.nodes.map(parametersOf).find((list) => list.length > 0) ?? [];
  if (!first) return { type: 'object', properties: {} };
  if (first.dotDotDotToken || (second && !second.initializer && !second.questionToken)) {
    throw faultAt(first, ONE_OBJECT);
  }

  const schema =
    listedSchema(first, params) ?? withNotes(checkedSchema(exported, first, checker), params);
  const { properties, additionalProperties } = schema;
  const missing = destructured(first.name).find((name) => !Object.hasOwn(properties ?? {}, name));
  if (missing && properties && !additionalProperties) {
    throw faultAt(first, `"${missing}" has no type. Declare it with the other arguments.`);
  }
  return withDefaults(schema, first.name, checker);
}

/** JSDoc may list the arguments as a script's header does, with or without an object above them. */
function listedSchema(parameter: ts.ParameterDeclaration, params: Param[]): Schema | undefined {
  const [top, ...others] = params;
  if (top?.type === undefined || (parameter.type && !isFromJsDoc(parameter.type))) return undefined;
  const names = destructured(parameter.name);
  const isFlat =
    names.length > 0 ? names.includes(top.name) : top.name !== parameter.name.getText();
  if (isFlat) return paramsSchema(params);
  if (others.length === 0 || !params.every(({ type }) => paramType(type ?? ''))) return undefined;
  const whole = paramsSchema(params).properties?.[top.name];
  const { description: _, ...schema } = whole ?? {};
  return schema.properties && schema;
}

function checkedSchema(
  { nodes, parameter: type }: Exported,
  parameter: ts.ParameterDeclaration,
  checker: Checker,
): Schema {
  refuseUnresolved(checker, nodes);
  const annotated = [parameter, ...nodes.filter(ts.isVariableDeclaration)].some(({ type }) => type);
  if (!type) return { type: 'object', properties: {} };
  const known = definitions();
  const schema = typeSchema(
    type.flags & TypeFlags.Union ? checker.getNonNullableType(type) : type,
    {
      checker,
      definitions: known,
      node: parameter,
      name: 'the argument',
      depth: 0,
      annotated,
    },
  );
  if (Object.keys(schema).length === 0) {
    const isJavaScript = parameter.flags & ts.NodeFlags.JavaScriptFile;
    const fix = isJavaScript
      ? '@param {string} name  What it is for.'
      : '({ name }: { name: string })';
    throw faultAt(parameter, `The arguments have no types. Write them like: ${fix}`);
  }
  if (schema.anyOf?.every((member) => member.type === 'object')) {
    throw faultAt(
      parameter,
      'Hosts take no choice of objects as the arguments. Make it a member, like: ({ action }: { action: A | B })',
    );
  }
  if (schema.type !== 'object') throw faultAt(parameter, ONE_OBJECT);
  return known.attachTo(schema);
}

/** `@param name` and `@param args.name` describe a member that has no comment of its own. */
function withNotes(schema: Schema, params: Param[]): Schema {
  const properties = { ...schema.properties };
  for (const param of params) {
    const name = param.name.replace(/^\w+\./, '');
    const member = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (member && !member.description) properties[name] = withNote(member, param);
    // The compiler stops reading a list of members at the first other tag.
    if (!member && param.type !== undefined && /^\w+\.\w+$/.test(param.name)) {
      throw new Fault(
        param.line,
        `"${name}" is not in the type of the arguments. Add it there, or move the tag above this line below the last @param.`,
      );
    }
  }
  return schema.properties ? { ...schema, properties } : schema;
}

function parametersOf(node: ts.Node): readonly ts.ParameterDeclaration[] {
  if (ts.isVariableDeclaration(node) && node.initializer) return parametersOf(node.initializer);
  if (ts.isExportAssignment(node)) return parametersOf(node.expression);
  return (node as Partial<ts.FunctionDeclaration>).parameters ?? [];
}

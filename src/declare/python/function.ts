import type { Schema } from '../../tool/schema.ts';
import type { Fields, Signature } from '../../tool/signature.ts';
import { Fault, lineAt } from '../fault.ts';
import { type Described, declared, readHeader, refuseCommand } from '../header/header.ts';
import { withNote } from '../header/note.ts';
import type { Line } from '../header/tags.ts';
import { addMember, isNullable, literals, withDefault, withoutNull } from '../schemas.ts';
import { readType, type Scope, type Type } from './annotation.ts';
import { moduleScope } from './classes.ts';
import { docstringLines, readSections } from './docstring.ts';
import { childrenOf, parseExpression, parseStatement } from './expression.ts';
import type { Module } from './module.ts';
import type { Statement } from './outline.ts';

interface Parameter {
  name: string;
  line: number;
  annotation?: string;
  default?: string;
  /** Why it cannot be offered to a model. */
  fault?: string;
}

/** What a function's signature and docstring say. `outer` is the file's header. */
export function describeFunction(definition: Statement, module: Module, outer: Line[]): Described {
  const header = readHeader(docstringLines(definition.body[0]), outer);
  refuseCommand(header);
  const { prose, notes } = readSections(header.prose);
  for (const param of header.params) notes.set(param.name, param);

  const scope = moduleScope(module);
  const root: Schema = { type: 'object', properties: {} };
  for (const parameter of parametersOf(definition)) {
    const { name, line, default: written, fault } = parameter;
    if (fault) throw new Fault(line, fault);
    const value = written === undefined ? undefined : scope.valueOf(parseExpression(written, line));
    const full = parameter.annotation
      ? typeOf(parameter, scope).schema
      : typeOfDefault(parameter, value);

    const note = notes.get(name);
    const schema = note ? withNote(withoutNull(full), note) : withoutNull(full);
    addMember(root, name, withDefault(schema, value), written === undefined && !isNullable(full));
  }
  return declared(
    { ...header, prose, line: definition.line },
    scope.definitions.attachTo(root),
    'Give the function a docstring that says what it does.',
  );
}

/** What to build from the arguments. With a NAME.json, a type that dogu cannot read is left as JSON. */
export function signatureOf(definition: Statement, module: Module): Signature {
  const scope = moduleScope(module);
  const parameters: Fields = { as: 'fields', fields: {}, none: [] };
  for (const parameter of parametersOf(definition)) {
    if (!parameter.annotation || parameter.fault) continue;
    try {
      const { schema, shape } = typeOf(parameter, scope);
      parameters.fields[parameter.name] = shape;
      if (parameter.default === undefined && isNullable(schema))
        parameters.none.push(parameter.name);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
  }
  return { parameters, named: scope.shapes };
}

function typeOf({ annotation = '', line }: Parameter, scope: Scope): Type {
  return readType(parseExpression(annotation, line), line, scope);
}

function typeOfDefault({ name, line }: Parameter, value: Schema['default']): Schema {
  if (value !== undefined && typeof value !== 'object') return { type: literals([value]).type };
  throw new Fault(line, `"${name}" has no type. Annotate it, like: ${name}: str`);
}

function parametersOf({ text: head, line }: Statement): Parameter[] {
  // The parser takes `1.` for the start of an attribute.
  const text = `${head.replace(/(=\s*-?\d+)\.(?=\s*[,)])/g, '$1.0')} pass`;
  const parameters: Parameter[] = [];
  let previous = '';
  for (const node of childrenOf(parseStatement(text, line).getChild('ParamList'))) {
    const written = text.slice(node.from, node.to);
    const last = parameters.at(-1);
    if (last && previous === '=') last.default = written;
    else if (last && node.name === 'TypeDef') last.annotation = written.slice(1).trim();
    else if (node.name === 'VariableName') {
      const fault = previous.startsWith('*')
        ? `A model cannot know what ${previous}${written} takes. Name each argument, or take a list or a dict.`
        : undefined;
      parameters.push({ name: written, line: line + lineAt(text, node.from) - 1, fault });
    }
    // The tree has no node for the slash.
    if (last && /^\s*,\s*\/\s*[,)]/.test(text.slice(node.from)))
      last.fault = 'A tool gets its arguments by name. Remove the / from the signature.';
    previous = written;
  }
  return parameters;
}

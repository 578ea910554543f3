import type { Json, Schema } from '../../tool/schema.ts';
import type { Fields, Shape } from '../../tool/signature.ts';
import { type Definitions, definitions } from '../definitions.ts';
import { Fault } from '../fault.ts';
import { paragraphs } from '../header/header.ts';
import { withNote } from '../header/note.ts';
import { addMember, isNullable, withDefault } from '../schemas.ts';
import { choice, readType, type Scope, standardName, type Type } from './annotation.ts';
import { docstringLines, readSections } from './docstring.ts';
import { type Call, type Expression, literalValue, parseExpression } from './expression.ts';
import type { Module } from './module.ts';
import { isDocstring, type Statement } from './outline.ts';

interface Class extends Statement {
  name: string;
  decorators: string[];
  bases: Expression[];
  keywords: Call['keywords'];
}

const FIELD =
  /^(\p{ID_Continue}+)\s*:\s*((?:"[^"]*"|'[^']*'|\([^()]*\)|[^=])+?)\s*(?:=\s*(.*))?$/su;

/** A scope, and what it has gathered of the classes and aliases that were used. */
export interface ModuleScope extends Scope {
  definitions: Definitions;
  shapes: Record<string, Shape>;
}

/** Reads types with the aliases, enums, TypedDicts and dataclasses of one file. */
export function moduleScope(module: Module): ModuleScope {
  function define(name: string, read: () => Type): Type {
    const schema = scope.definitions.define(name, () => {
      const type = read();
      scope.shapes[name] = type.shape;
      return type.schema;
    });
    return { schema, shape: { as: 'named', name } };
  }
  const scope: ModuleScope = {
    module,
    definitions: definitions(),
    shapes: {},
    named(name) {
      if (module.classes.has(name))
        return define(name, () => classType(lineage(name, module), scope));
      const alias = module.values.get(name);
      return (
        alias &&
        define(name, () => readType(parseExpression(alias.text, alias.line), alias.line, scope))
      );
    },
    valueOf(expression) {
      if (expression?.kind === 'call' && standardName(expression, module) === 'Path') {
        return expression.items.length === 1 ? literalValue(expression.items[0]) : undefined;
      }
      if (expression?.kind !== 'name') return literalValue(expression);
      const [owner = '', member = ''] = expression.text.split('.');
      return enumValues(lineage(owner, module), module).get(member);
    },
  };
  return scope;
}

/** A class and its ancestors in this file, the eldest first. */
function lineage(name: string, module: Module, seen: string[] = []): Class[] {
  const found = module.classes.get(name);
  if (!found || seen.includes(name)) return [];
  const list = /^class\s+[^(:]+(\(.*\))\s*:/s.exec(found.text)?.[1] ?? '()';
  const { items: bases, keywords } = parseExpression(`_${list}`, found.line) as Call;
  const ancestors = bases.flatMap(({ text }) => lineage(text, module, [...seen, name]));
  return [...ancestors, { ...found, name, bases, keywords }];
}

function foreignBases(classes: Class[], module: Module): string[] {
  return classes
    .flatMap(({ bases }) => bases.filter(({ text }) => !module.classes.has(text)))
    .map((base) => standardName(base, module).replace(/^enum\./, ''));
}

function classType(classes: Class[], scope: Scope): Type {
  const { name = '', line = 1 } = classes.at(-1) ?? {};
  const values = [...enumValues(classes, scope.module).values()];
  if (values.length > 0) return choice(values, name);

  const bases = foreignBases(classes, scope.module);
  const isTypedDict = bases.includes('TypedDict');
  const isDataclass = ({ decorators }: Class): boolean =>
    decorators.some((decorator) => /(^|\.)dataclass$/.test(scope.module.qualified(decorator)));
  if (!isTypedDict && !classes.some(isDataclass)) {
    throw new Fault(
      line,
      `dogu cannot build a ${name} from JSON. Make it a dataclass, a TypedDict or an Enum with members.`,
    );
  }
  const hidden = bases.find((base) => !/^(TypedDict|object|(abc\.)?ABC)$/.test(base));
  if (hidden) {
    throw new Fault(
      line,
      `dogu cannot see the fields that ${name} gets from ${hidden}. Define them in this file.`,
    );
  }
  const schema: Schema = { type: 'object', properties: {} };
  const shape: Fields = {
    as: 'fields',
    fields: {},
    none: [],
    class: isTypedDict ? undefined : name,
  };
  for (const each of isTypedDict ? classes : classes.filter(isDataclass)) {
    addFields({ schema, shape }, each, isTypedDict, scope);
  }
  return { schema, shape: { ...shape, required: schema.required } };
}

function addFields(
  owner: { schema: Schema; shape: Fields },
  { body, keywords }: Class,
  isTypedDict: boolean,
  scope: Scope,
): void {
  const { notes } = readSections(docstringLines(body[0]));
  for (const [at, { text, line }] of body.entries()) {
    const [, name, annotation = '', assigned] = FIELD.exec(text) ?? [];
    if (!name || /^(\w+\.)?(ClassVar|KW_ONLY)\b/.test(annotation)) continue;
    const value = assigned === undefined ? undefined : parseExpression(assigned, line);
    const field =
      value?.kind === 'call' && /(^|\.)field$/.test(value.name) ? value.keywords : undefined;
    if (field?.get('init')?.text === 'False') continue;

    const fallback = field ? (field.get('default') ?? field.get('default_factory')) : value;
    const marked = /\b(Not)?Required\[/.exec(annotation);
    const inTotal = keywords.get('total')?.text !== 'False';

    const below = body[at + 1];
    const note = isDocstring(below)
      ? { text: paragraphs(docstringLines(below)), line }
      : notes.get(name);
    const { schema, shape } = readType(parseExpression(annotation, line), line, scope);
    const required = isTypedDict
      ? marked
        ? !marked[1]
        : inTotal
      : !fallback && !isNullable(schema);
    addMember(
      owner.schema,
      name,
      withDefault(note ? withNote(schema, note) : schema, scope.valueOf(fallback)),
      required,
    );
    owner.shape.fields[name] = shape;
    // A subclass may give an inherited field a default.
    owner.shape.none = owner.shape.none.filter((other) => other !== name);
    if (!isTypedDict && !fallback && !required) owner.shape.none.push(name);
  }
}

/** The members of an enum by name. Any other class has none. */
function enumValues(classes: Class[], module: Module): Map<string, Json> {
  const values = new Map<string, Json>();
  const bases = foreignBases(classes, module);
  if (!bases.some((base) => /^(Str|Int)?Enum$/.test(base))) return values;
  let last = 0;
  for (const { text, line } of classes.flatMap(({ body }) => body)) {
    const [, name, assigned = ''] =
      /^(?!_)(\p{ID_Continue}+)\s*(?::[^=]+)?=\s*(.*)/su.exec(text) ?? [];
    if (!name) continue;
    const counted = bases.includes('StrEnum') ? name.toLowerCase() : last + 1;
    const automatic =
      bases.includes('str') && !bases.includes('StrEnum') ? String(counted) : counted;
    const value = /^(\w+\.)?auto\(\)$/.test(assigned)
      ? automatic
      : (values.get(assigned) ?? literalValue(parseExpression(assigned, line)));
    if (value === undefined || typeof value === 'object') {
      throw new Fault(line, `The value of ${name} must be plain text, a number or auto().`);
    }
    if (Number.isInteger(Number(value))) last = Math.max(last, Number(value));
    values.set(name, value);
  }
  return values;
}

import { expect, test } from 'vitest';
import { declareOne, problemOf } from './support.ts';

const string = { type: 'string' };
const integer = { type: 'integer' };
const path = { type: 'string', format: 'path' };
const list = (items) => ({ type: 'array', items });

const ABOVE = `from __future__ import annotations
import datetime as dt, typing as t
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import (
    Annotated, Literal as L,  # a comment (
    Optional, TypedDict,
)
from elsewhere import Thing
Mode = L["a", 'b']
type Ids = list[int]
class Color(str, Enum):
    """Colours."""
    RED = "red"  # warm
    BLUE = "blue"
    def shade(self): return 1
class Step(Enum):
    ONE = auto()
    TWO = auto()
class Word(StrEnum):
    HELLO = auto()
class Base(TypedDict, total=False):
    a: int
    b: t.Required[str]
class Row(Base):
    c: t.NotRequired[Path]
    """Where."""
@dataclass(frozen=True)
class Point:
    """A point.

    Attributes:
        x: Across.
    """
    x: Annotated[int, Field(ge=0)]
    color: Color = Color.RED
    tags: list[str] = field(default_factory=list)
    size: int = field(default=3)
    hidden: int = field(init=False)
    count: t.ClassVar[int] = 0
class Model(BaseModel):
    a: int
`;
const color = { ...string, enum: ['red', 'blue'] };
const f = (parameters: string, doc = 'Do it.') =>
  declareOne('f.py', `${ABOVE}def f(${parameters}):\n    """${doc}"""\n`);

test.for([
  ['x: float', { type: 'number' }],
  ['x: Path', path],
  ['x: dt.date', { ...string, format: 'date' }],
  ['x: "list[Path]"', list(path)],
  ['x: t.Sequence[str]', list(string)],
  ['x: set[int]', list(integer)],
  ['x: tuple[int, ...]', list(integer)],
  [
    'x: tuple[int, str]',
    { type: 'array', prefixItems: [integer, string], minItems: 2, maxItems: 2 },
  ],
  ['x: list', list({})],
  ['x: list[int | None]', list({ anyOf: [integer, { type: 'null' }] })],
  ['x: dict', { type: 'object' }],
  ['x: dict[str, t.Any]', { type: 'object' }],
  ['x: dict[str, int]', { type: 'object', additionalProperties: integer }],
  ['x: t.Union[int, str]', { anyOf: [integer, string] }],
  ['x: str | Path', path],
  ['x: Mode', { ...string, enum: ['a', 'b'] }],
  ['x: L[-1, 2]', { ...integer, enum: [-1, 2] }],
  ['x: Ids', list(integer)],
  [
    'x: Annotated[int, "How " "many.", Field(le=9)]',
    { ...integer, maximum: 9, description: 'How many.' },
  ],
  ['x: Color', color],
  ['x: Step', { ...integer, enum: [1, 2] }],
  ['x: Word', { ...string, enum: ['hello'] }],
  [
    'x: Row',
    {
      type: 'object',
      properties: { a: integer, b: string, c: { ...path, description: 'Where.' } },
      required: ['b'],
    },
  ],
  [
    'x: Point',
    {
      type: 'object',
      properties: {
        x: { ...integer, minimum: 0, description: 'Across.' },
        color: { ...color, default: 'red' },
        tags: list(string),
        size: { ...integer, default: 3 },
      },
      required: ['x'],
    },
  ],
])('requires %s', async ([parameter, x]) => {
  const { problem, inputSchema } = await f(parameter);
  expect(problem ?? inputSchema).toEqual({ type: 'object', properties: { x }, required: ['x'] });
});

test.for([
  ['x: Optional[int]', integer],
  ['x: int | None = None', integer],
  ['x: L["a", None]', { ...string, enum: ['a'] }],
  ['x: Annotated[int | None, "N."]', { ...integer, description: 'N.' }],
  ['*, x: int = -1_000', { ...integer, default: -1000 }],
  ['x: float = 1.', { type: 'number', default: 1 }],
  ['x: str = "a\\n\\u00e9#):"', { ...string, default: 'a\né#):' }],
  ['x: str = r"\\d"', { ...string, default: '\\d' }],
  ['x: str = f"{Mode}"', string],
  ['x: str = os.getenv("A")', string],
  ['x: tuple[int, ...] = (1,)', { ...list(integer), default: [1] }],
  ['x: dict = {"a": [True, None]}', { type: 'object', default: { a: [true, null] } }],
  ['x: Color = Color.BLUE', { ...color, default: 'blue' }],
  ['x: Path = Path(".")', { ...path, default: '.' }],
  ['x: Path = Path("/tmp")', path],
  ['\n  x=False,  # on\n', { type: 'boolean', default: false }],
])('makes %s optional', async ([parameter, x]) => {
  const { problem, inputSchema } = await f(parameter);
  expect(problem ?? inputSchema).toEqual({ type: 'object', properties: { x } });
});

test.for([
  ['\nx', /^45: "x" has no type/],
  ['__proto__: str', /"__proto__" cannot be a name/],
  ['x: bytes', /^44: dogu cannot build a bytes/],
  ['x: Thing', /cannot build a Thing/],
  ['x: Model', /^42: dogu cannot build a Model/],
  ['x: dict[int, str]', /its keys are text/],
  ['*names: str', /what \*names takes/],
  ['x: int, /', /^44: .*Remove the \//],
  ['**more', /what \*\*more takes/],
  ['x: int y', /^44: .*syntax/],
])('refuses %s', async ([parameter, message]) => {
  expect(problemOf(await f(parameter))).toMatch(message);
});

test.for([
  [
    'Google',
    'Args:\n    a (str): First,\n        and: more.\n    b: Second.\n\nRaises:\n    OSError: Never.',
  ],
  ['flat Google', 'Args:\na: First,\n  and: more.\nb: Second.'],
  ['Sphinx', ':param str a: First,\n    and: more.\n:type b: int\n:param b: Second.\n:rtype: dict'],
  [
    'NumPy',
    'Parameters\n----------\na : str\n    First,\n    and: more.\nb : int, optional\n    Second.\n\nRaises\n------\nOSError',
  ],
  ['JSDoc', '@param a First,\n  and: more.\n@param {integer} b Second.'],
])('reads a %s docstring', async ([, sections]) => {
  const doc = `Do it.\n\nWell:\n  indented.\n\n${sections}\n\n@readonly\n`.replaceAll(
    '\n',
    '\n    ',
  );
  expect(await f('a: str, b: int', doc)).toMatchObject({
    description: 'Do it.\n\nWell:\n  indented.',
    inputSchema: {
      properties: { a: { description: 'First, and: more.' }, b: { description: 'Second.' } },
    },
    readonly: true,
  });
});

test('reads an async, decorated function among any code, with the tags of its file', async () => {
  const tool = await declareOne(
    'my-tool.py',
    `# -*- coding: utf-8 -*-\n"""Module.\n\n@secret TOKEN\n"""\nTEXT = '''\ndef my_tool(wrong: int):\n'''\n@cache\nasync def my_tool(a: str) -> dict[str, int]:  # here\n\t# first\n\t'''인사한다.\n\n\t@example {"a": "x\\n"}\n\t'''\n\tx = f"{a["k"]}" + \\\n1.\n\tyield\n`.replaceAll(
      '\n',
      '\r\n',
    ),
  );
  expect(tool).toMatchObject({
    description: '인사한다.',
    inputSchema: { required: ['a'] },
    variables: [{ name: 'TOKEN', secret: true }],
    examples: [{ args: { a: 'x\n' }, line: 14 }],
    program: { kind: 'python-function', function: 'my_tool' },
  });
});

test('reads a function of one line', async () => {
  const tool = await declareOne('f.py', 'def f(url: str = "http://a") -> dict: "Do it. @readonly"');
  expect(tool).toMatchObject({
    description: 'Do it.',
    readonly: true,
    inputSchema: { properties: { url: { default: 'http://a' } } },
  });
});

test('tells a script from a function', async () => {
  const body = 'def f(a):\n    pass\n';
  const header = '"""Do it.\n\n@param {string} a\n"""\n';
  expect((await declareOne('f.py', `${header}${body}f(1)`)).program.kind).toBe('python-script');
  expect(problemOf(await declareOne('f.py', header + body))).toMatch(/^3: .*nothing calls f/);
  expect(problemOf(await declareOne('g.py', `"""Do it."""\n${body}sys.path.append(".")`))).toMatch(
    /^2: .*Rename f to g/,
  );
});

test.for([
  ['', { from: 'project' }],
  ['#!/usr/bin/env python3', { from: 'project' }],
  ['#!/usr/bin/python', { from: 'project' }],
  ['#!/usr/bin/env python3.12', { from: 'shebang', interpreter: ['python3.12'] }],
  ['#!/opt/env/bin/python -O', { from: 'shebang', interpreter: ['/opt/env/bin/python', '-O'] }],
  ['#!/usr/bin/env -S uv run --script', { from: 'shebang', interpreter: ['uv', 'run', 'python'] }],
  ['#!/usr/bin/env -S uv run --script\n# /// script\n# ///', { from: 'uv' }],
  [
    '#!/usr/bin/env -S uv run --with rich',
    { from: 'shebang', interpreter: ['uv', 'run', '--with', 'rich', 'python'] },
  ],
  [
    '# /// script\n# requires-python = ">=3.11"\n# dependencies = [\n#   "rich",\n# ]\n# ///',
    { from: 'uv' },
  ],
])('picks the Python for %j', async ([top, python]: [string, object]) => {
  const { description, program } = await declareOne('f.py', `${top}\n# Do it.\nprint(1)\n`);
  expect({ description, program }).toEqual({
    description: 'Do it.',
    program: { kind: 'python-script', python },
  });
});

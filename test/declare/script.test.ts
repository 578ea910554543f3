import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { declareFiles } from '../../src/declare/declare.ts';
import { workspace } from '../support/workspace.ts';
import { commented, declare, declareOne, problemOf } from './support.ts';

const HEADER = '끝을 보여 준다.\n\n@param {path} file  The log.\n@readonly';
const SHOWN = {
  description: '끝을 보여 준다.',
  inputSchema: {
    properties: { file: { format: 'path', description: 'The log.' } },
    required: ['file'],
  },
  readonly: true,
};

test.for([
  ['a.sh', commented(HEADER), ['sh']],
  ['a', `#!/usr/bin/env bash\nset -euo pipefail\n\n${commented(HEADER)}\n\n# Other.\nls`, ['bash']],
  [
    'a.sh',
    `\uFEFF#!/bin/bash -e\n${commented(HEADER, '#\t')}\n`.replaceAll('\n', '\r\n'),
    ['/bin/bash', '-e'],
  ],
  [
    'a.sh',
    `#!/bin/sh\n# Copyright 2026 A\n# SPDX-License-Identifier: MIT\n# shellcheck disable=SC1\n${commented(HEADER)}`,
    ['/bin/sh'],
  ],
  ['a.sh', `# Licensed under the Apache License;\n# you may not.\n#\n${commented(HEADER)}`, ['sh']],
  ['a.sh', `# Ours alone.\n\n########\n${commented(HEADER)}\n########`, ['sh']],
  ['a.sh', commented(HEADER).replace('# \n', '\n'), ['sh']],
  ['a.rb', `# frozen_string_literal: true\n\n=begin\n${HEADER}\n=end`, ['ruby']],
  [
    'a.pl',
    `#!/usr/bin/env -S perl -w -I "my lib"\nuse strict;\n=pod\n\n${HEADER}\n\n=cut`,
    ['perl', '-w', '-I', 'my lib'],
  ],
  ['a.pl', `#!/usr/bin/env -S LANG=C perl\n${commented(HEADER)}`, ['env', 'LANG=C', 'perl']],
  ['a.php', `<?php\ndeclare(strict_types=1);\n/**\n${commented(HEADER, ' * ')}\n */`, ['php']],
  [
    'a.PS1',
    `<#\n.SYNOPSIS\n${commented(HEADER, '  ')}\n#>`,
    ['pwsh', '-NoProfile', '-NonInteractive', '-File'],
  ],
  ['a.mjs', `import {\n  a,\n} from 'a';\n${commented(HEADER, '// ')}`, ['node']],
  ['a.lua', commented(HEADER, '-- '), ['lua']],
  ['a.cjs', `'use strict';\n${commented(HEADER, '// ')}\nmodule.exports = { a: 1 };`, ['node']],
])('reads the header of %s: %j', async ([name, text, interpreter]) => {
  const { problem, ...tool } = await declareOne(name, text);
  expect(problem ?? tool).toMatchObject({ ...SHOWN, program: { kind: 'script', interpreter } });
});

test('one broken file hides no other', async () => {
  const all = await declare({
    'bare.sh': 'ls\n# Later.',
    'what.xyz': '# Do it.',
    'euc.sh': Buffer.from('# ok\n# \xc7\xd1\xb1\xdb', 'latin1'),
    'wide.ps1': Buffer.from('\uFEFF# Do it.', 'utf16le'),
    program: Buffer.from('\x7fELF\0\0'),
    'good.sh': '# Do it.',
  });
  expect(Object.values(all).map(problemOf)).toEqual([
    expect.stringMatching(/^1: This tool has no description/),
    expect.stringMatching(/^1: Nothing says how to run/),
    '2: This file is not UTF-8. Save it as UTF-8.',
    '1: This file is UTF-16. Save it as UTF-8.',
    expect.stringContaining('declare it in program.json'),
    '{"type":"object","properties":{}}',
  ]);
  expect(await declareFiles(['/no/such.sh', '/no/such.ts'])).toMatchObject([
    { problem: { line: 1 } },
    { problem: { line: 1 } },
  ]);
});

test('NAME.json declares a compiled program of any size, with all the tags', async () => {
  const space = workspace({
    big: Buffer.from('\x7fELF\0'),
    'big.json': `\uFEFF{ // ours
      "description": "Do it.", "parameters": { "type": "OBJECT", "properties": { "a": { "type": "STRING" } } },
      "readonly": true, "timeout": 5, "env": "[A]", "secret": ["B"], "requires": ["git"], "exit": [1],
      "example": [{ "args": { "a": "x" }, "result": 1 }],
    }`,
  });
  // Sparse, and more than Node can read at once.
  truncateSync(space.path('big'), 2 ** 32);
  const [{ declaration, sources }] = await declareFiles([space.path('big')]);
  expect(sources).toEqual([space.path('big.json')]);
  expect(declaration).toEqual({
    description: 'Do it.',
    inputSchema: { type: 'object', properties: { a: { type: 'string' } } },
    program: { kind: 'script', interpreter: [] },
    readonly: true,
    timeout: 5,
    variables: [
      { name: 'A', secret: false, optional: true },
      { name: 'B', secret: true, optional: false },
    ],
    requires: ['git'],
    exitCodes: [1],
    examples: [{ args: { a: 'x' }, result: 1, line: 4 }],
  });
});

test.for([
  [
    '{"description": "D",\n"readOnly": true}',
    /a.json:2: Unknown key "readOnly". Did you mean "readonly"/,
  ],
  ['{\n"description" "D"}', /a.json:2: This is not valid JSON: colon expected/],
  ['{"parameters": {"properties":\n{"__proto__": {}}}}', /a.json:2: "__proto__" cannot be a name/],
  ['{"parameters": {}}', /no description/],
  ['["just", "data"]', /^{"type":"object"/],
])('reads a NAME.json of %j', async ([json, message]) => {
  expect(problemOf(await declareOne('a.sh', '# Do it.', { 'a.json': json }))).toMatch(message);
});

import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { beforeEach, expect, test, vi } from 'vitest';
import { allow } from '../../src/hosts/allow.ts';
import { connect, disconnect } from '../../src/hosts/connect.ts';
import { scopeOf, settingsFile } from '../../src/hosts/scope.ts';
import { changesOf, type Draft, read } from '../../src/hosts/settings/draft.ts';
import { GEMINI, HOSTS } from '../../src/hosts/table.ts';
import { workspace } from '../support/workspace.ts';
import { commentsIn, jsonc } from './settings/jsonc.ts';

// The launcher's template is found from dist/, and only settings matter here.
vi.mock('../../src/gemini/launcher.ts', () => ({ LAUNCHER: 'gemini', launcherText: () => '' }));

let root: string;
beforeEach(() => {
  const ws = workspace();
  root = ws.root;
  vi.stubEnv('DOGU_HOME', ws.path('~/.dogu'));
});

const optional = (members: object) => fc.record(members, { requiredKeys: [] });
const text = fc.constantFrom('cat', '$HOME/a b', '길동');
const pair = (discovery: string, call: string) =>
  fc.constantFrom({}, { [discovery]: 'python3 "get tools.py"', [call]: './call' });
const merged = (...parts: fc.Arbitrary<object>[]) =>
  fc.tuple(...parts).map((all) => Object.assign({}, ...all));
const geminiSettings = merged(
  optional({
    theme: text,
    tools: merged(
      optional({ shell: optional({ pager: text }) }),
      pair('discoveryCommand', 'callCommand'),
      optional({ exclude: fc.array(text, { maxLength: 2 }) }),
    ),
  }),
  pair('toolDiscoveryCommand', 'toolCallCommand'),
  optional({
    mcpServers: optional({ other: optional({ command: text }) }),
    policyPaths: fc.subarray(['rules.toml', '~/.gemini/policies']),
  }),
);
const config = fc.option(jsonc(optional({ runner: fc.boolean() })), { nil: undefined });
const step = fc.constantFrom('native', 'mcp', 'allow', 'undo');

test('after any run of commands, disconnect gives back the original bytes', () => {
  const scope = scopeOf(root);
  const [file, configFile] = [settingsFile(GEMINI, scope), `${scope.folder}/config.json`];
  const original = fc.option(jsonc(geminiSettings), { nil: undefined });
  fc.assert(
    fc.property(original, config, fc.array(step, { maxLength: 4 }), (before, own, steps) => {
      const draft: Draft = new Map([
        [file, { text: before }],
        [configFile, { text: own }],
      ]);
      for (const next of ['native', ...steps]) {
        if (next === 'native' || next === 'mcp') {
          connect(draft, GEMINI, scope, { via: next, variables: ['TOKEN'] });
        } else {
          allow(draft, GEMINI, root, next === 'allow' ? ['say_hello'] : []);
        }
        const errors = [];
        parse(read(draft, file), errors);
        expect(errors).toEqual([]);
      }
      disconnect(draft, GEMINI, scope);
      expect(read(draft, file)).toBe(before);
      expect(read(draft, configFile)).toBe(own);
    }),
  );
});

test("disconnect keeps the user's edits, comments and commands", () => {
  const scope = scopeOf(root);
  const file = settingsFile(GEMINI, scope);
  const withoutEmpty = (value: object) =>
    Object.entries(value).filter(([, inner]) => Object.keys(inner).length > 0);
  fc.assert(
    fc.property(jsonc(geminiSettings), (before) => {
      const draft: Draft = new Map([[file, { text: before }]]);
      connect(draft, GEMINI, scope, { via: 'native', variables: [] });
      draft.set(file, { text: read(draft, file).replace('{', '{"added": "later", ') });
      disconnect(draft, GEMINI, scope);
      const after = read(draft, file);
      expect(Object.fromEntries(withoutEmpty(parse(after)))).toEqual(
        Object.fromEntries(withoutEmpty({ added: 'later', ...parse(before) })),
      );
      expect(commentsIn(after)).toEqual(commentsIn(before));
    }),
  );
});

test.each(HOSTS.filter(({ syntax }) => syntax === 'lenient'))(
  "$title's trailing commas come back too",
  (host) => {
    const scope = scopeOf(root);
    const file = settingsFile(host, scope);
    const settings = optional({ [host.servers]: optional({ other: text }), z: text });
    fc.assert(
      fc.property(jsonc(settings, { trailingCommas: true }), (before) => {
        const draft: Draft = new Map([[file, { text: before }]]);
        connect(draft, host, scope, { via: 'mcp', variables: ['TOKEN'] });
        const once = read(draft, file);
        connect(draft, host, scope, { via: 'mcp', variables: ['TOKEN'] });
        expect(read(draft, file)).toBe(once);
        allow(draft, host, root, ['a', 'b']);
        disconnect(draft, host, scope);
        expect(changesOf(draft).map((change) => change.text)).toEqual([before]);
      }),
    );
  },
);

test('commands that were in config.json all along stay there', () => {
  const scope = scopeOf(root);
  const own = '{"adopted": {"discoveryCommand": "a", "callCommand": "b"}}';
  const draft: Draft = new Map([[`${scope.folder}/config.json`, { text: own }]]);
  connect(draft, GEMINI, scope, { via: 'native', variables: [] });
  disconnect(draft, GEMINI, scope);
  expect(read(draft, `${scope.folder}/config.json`)).toBe(own);
  expect(read(draft, settingsFile(GEMINI, scope))).toBeUndefined();
});

import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { SETTINGS, script } from '../hosts/recipe.ts';
import { discovered, gemini } from '../support/gemini.ts';
import { geminiBin, type Workspace, workspace } from '../support/workspace.ts';

const TOOLS = { ...script('look', '@readonly'), ...script('peek', '@readonly'), ...script('wipe') };

test("writes each host's rules beside the user's, and takes them back", async () => {
  const claude = '{\n  "permissions": {\n    "allow": ["Bash(ls)", "mcp__dogu__*"]\n  }\n}\n';
  const ws = workspace({
    ...TOOLS,
    '.claude/settings.json': claude,
    'opencode.json': '{"permission": {"*": "ask", "dogu_peek": "deny"}}',
  });
  await ws.dogu(['connect', 'gemini', 'claude', 'codex', 'opencode', 'qwen', 'cursor']);
  const files = [SETTINGS, '.codex/config.toml', 'opencode.json', '.qwen/settings.json'];
  const connected = files.map(ws.read);

  const { stdout } = await ws.dogu(['allow']);
  expect(stdout).toContain('+  "discovered_tool_look",');
  expect(stdout).toContain('Your own rule stands for peek');
  expect(stdout).toMatch(/! Cursor: add/);
  const json = (name: string) => JSON.parse(ws.read(name));
  const rules = ['mcp__dogu__look', 'mcp__dogu__peek'];
  expect(json('.claude/settings.json').permissions.allow).toEqual([
    'Bash(ls)',
    'mcp__dogu__*',
    ...rules,
  ]);
  expect(json('.qwen/settings.json').permissions.allow).toEqual(rules);
  expect(json('opencode.json').permission).toEqual({
    '*': 'ask',
    dogu_peek: 'deny',
    dogu_look: 'allow',
  });
  expect(parseToml(ws.read('.codex/config.toml')).mcp_servers.dogu.tools).toEqual({
    look: { approval_mode: 'approve' },
    peek: { approval_mode: 'approve' },
  });

  expect((await ws.dogu(['allow', 'wipe'])).stdout).toContain('Codex: allowed look, peek, wipe');
  expect((await ws.dogu(['allow', '--undo', 'look'])).stdout).toContain(
    'Codex: allowed peek, wipe',
  );
  await ws.dogu(['allow', '--undo']);
  expect(files.map(ws.read)).toEqual(connected);
  expect(ws.read('.claude/settings.json')).toBe(claude);
  expect(ws.exists('.gemini/policies')).toBe(false);
});

test('writes nothing for --dry-run or a mistyped name', async () => {
  const ws = workspace(TOOLS);
  await ws.dogu(['init']);
  const before = ws.read(SETTINGS);
  expect((await ws.dogu(['allow', '--dry-run'])).stdout).toContain('discovered_tool_peek');
  const { code, stderr } = await ws.dogu(['allow', 'look', 'wip']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('Did you mean "wipe"?')]);
  expect([ws.read(SETTINGS), ws.exists('.gemini/policies')]).toEqual([before, false]);
});

test('leaves a policy of the same name that the user wrote', async () => {
  const ws = workspace({ ...TOOLS, '.gemini/policies/dogu.toml': '# Mine.\n' });
  await ws.dogu(['init']);
  expect((await ws.dogu(['allow'])).stderr).toContain('dogu did not write this policy');
  expect(ws.read('.gemini/policies/dogu.toml')).toBe('# Mine.\n');
});

describe('gemini -p without --yolo', () => {
  const manifest = join(dirname(realpathSync(geminiBin)), '../package.json');
  // 0.33 has the setting `policyPaths`, but reads only the flag.
  const byFlag = JSON.parse(readFileSync(manifest, 'utf8')).version.startsWith('0.33.');
  async function run(ws: Workspace, turns = [], { args = [], cwd = '.' } = {}) {
    const policies = [ws.path('~/.gemini/policies'), '.gemini/policies/dogu.toml'];
    const flags = byFlag ? policies.flatMap((path) => ['--policy', path]) : [];
    const { responses } = await gemini(ws, turns, { yolo: false, cwd, args: [...flags, ...args] });
    return responses.filter(({ output }) => output !== undefined).map(({ name }) => name);
  }
  const all = ['look', 'peek', 'wipe'].map((name) => discovered(name));

  test('runs exactly the allowed tools, in this project only and not in plan mode', async () => {
    const ws = workspace({ ...TOOLS, [`~/${SETTINGS}`]: '{"experimental": {"plan": true}}' });
    await ws.dogu(['init']);
    await ws.dogu(['allow']);
    expect(await run(ws, all)).toEqual(['discovered_tool_look', 'discovered_tool_peek']);
    expect(await run(ws, all, { args: ['--approval-mode', 'plan'] })).toEqual([]);

    ws.write({ '../other/.dogu/tools/look.sh': '# Another look.\necho other\n' });
    await ws.dogu(['init'], { cwd: '../other' });
    expect(await run(ws, all, { cwd: '../other' })).toEqual([]);
  });

  test("still follows the user's own rules", async () => {
    const ws = workspace({
      ...TOOLS,
      [`~/${SETTINGS}`]: '{"tools": {"allowed": ["discovered_tool_wipe"]}}',
      '~/.gemini/policies/mine.toml':
        '[[rule]]\ntoolName = "discovered_tool_peek"\ndecision = "deny"\npriority = 1\n',
    });
    await ws.dogu(['init']);
    await ws.dogu(['allow']);
    expect(await run(ws, all)).toEqual(['discovered_tool_look', 'discovered_tool_wipe']);
  });

  test('keeps the approval after a switch to MCP', async () => {
    const ws = workspace(TOOLS);
    await ws.dogu(['init']);
    await ws.dogu(['allow', 'look']);
    await ws.dogu(['connect', 'gemini', '--via', 'mcp']);
    const calls = [{ name: 'mcp_dogu_look' }, { name: 'mcp_dogu_wipe' }];
    expect(await run(ws, calls)).toEqual(['mcp_dogu_look']);
  });
});

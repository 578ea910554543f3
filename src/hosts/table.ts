import { homedir } from 'node:os';
import { join } from 'node:path';
import { geminiSettingsFile } from '../catalog/gemini-settings.ts';
import { didYouMean } from '../tool/nearest.ts';
import { UsageError } from '../tool/problem.ts';
import type { JsonObject } from '../tool/schema.ts';
import { geminiRules } from './gemini-policy.ts';
import { keyRules, listRules, type Rules } from './rules.ts';
import type { Syntax } from './settings/settings.ts';

export interface Host {
  name: string;
  title: string;
  /** Its settings below a project's root. Of several, the one that exists, or else the first. */
  project: string[];
  user(): string[];
  syntax: Syntax;
  /** The key that holds its MCP servers. */
  servers: string;
  /** An MCP server that runs these words and gets these variables, by name. */
  entry(words: string[], variables: string[]): JsonObject;
  /** Its rules for single tools or, where dogu can write none, what the user can do. */
  rules: Rules | string;
  /** Files and folders that show that a project uses it. */
  signs: string[];
  /** What the user does once it is connected. */
  next: string;
}

export const GEMINI: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  project: ['.gemini/settings.json'],
  user: () => [geminiSettingsFile(undefined)],
  syntax: 'json-with-comments',
  servers: 'mcpServers',
  entry: (words, variables) => ({ ...command(words), ...passing('env', variables, '$%') }),
  rules: geminiRules,
  signs: [],
  next: 'start gemini, trust the folder if it asks, and type /tools',
};

export const HOSTS: Host[] = [
  GEMINI,
  {
    name: 'claude',
    title: 'Claude Code',
    project: ['.mcp.json'],
    user: () => [join(folder('CLAUDE_CONFIG_DIR'), '.claude.json')],
    syntax: 'json',
    servers: 'mcpServers',
    entry: sharedEntry,
    rules: listRules(['permissions', 'allow'], 'mcp__dogu__', ['.claude/settings.json', 'json']),
    signs: ['.claude', 'CLAUDE.md', '.mcp.json'],
    next: 'start claude, approve the server dogu if it asks, and type /mcp',
  },
  {
    name: 'codex',
    title: 'Codex',
    project: ['.codex/config.toml'],
    user: () => [join(folder('CODEX_HOME', '.codex'), 'config.toml')],
    syntax: 'toml',
    servers: 'mcp_servers',
    entry: (words, variables) => ({
      ...command(words),
      ...(variables.length > 0 && { env_vars: variables }),
    }),
    rules: keyRules(['mcp_servers', 'dogu', 'tools'], '', ['approval_mode'], 'approve'),
    signs: ['.codex'],
    next: 'start codex, trust the folder if it asks, and type /mcp',
  },
  {
    name: 'cursor',
    title: 'Cursor',
    project: ['.cursor/mcp.json'],
    user: () => [join(homedir(), '.cursor/mcp.json')],
    syntax: 'json-with-comments',
    servers: 'mcpServers',
    entry: editorEntry,
    rules: 'add dogu:NAME to the MCP allowlist in its settings',
    signs: ['.cursor', '.cursorrules'],
    next: "switch dogu on in Cursor's MCP settings",
  },
  {
    name: 'vscode',
    title: 'VS Code',
    project: ['.vscode/mcp.json'],
    user: () => [join(applicationData(), 'Code/User/mcp.json')],
    syntax: 'lenient',
    servers: 'servers',
    entry: editorEntry,
    rules: 'run "Chat: Manage Tool Approval"',
    signs: ['.vscode'],
    next: 'run "MCP: List Servers" in VS Code and start dogu',
  },
  {
    name: 'opencode',
    title: 'opencode',
    project: ['opencode.json', 'opencode.jsonc'],
    user: () =>
      ['opencode.json', 'opencode.jsonc'].map((name) =>
        join(folder('XDG_CONFIG_HOME', '.config'), 'opencode', name),
      ),
    syntax: 'lenient',
    servers: 'mcp',
    entry: (words, variables) => ({
      type: 'local',
      command: words,
      ...passing('environment', variables, '{env:%}'),
    }),
    rules: keyRules(['permission'], 'dogu_', [], 'allow'),
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    next: 'run opencode mcp list',
  },
  {
    name: 'qwen',
    title: 'Qwen Code',
    project: ['.qwen/settings.json'],
    user: () => [join(folder('QWEN_HOME', '.qwen'), 'settings.json')],
    syntax: 'json-with-comments',
    servers: 'mcpServers',
    // It passes its own environment on, and would pass an unset `$NAME` as that text.
    entry: command,
    rules: listRules(['permissions', 'allow'], 'mcp__dogu__'),
    signs: ['.qwen', 'QWEN.md'],
    next: 'start qwen, approve the server dogu if it asks, and type /mcp',
  },
  {
    name: 'copilot',
    title: 'Copilot CLI',
    project: ['.mcp.json'],
    user: () => [join(folder('COPILOT_HOME', '.copilot'), 'mcp-config.json')],
    syntax: 'json',
    servers: 'mcpServers',
    entry: sharedEntry,
    rules: "start it with --allow-tool 'dogu(NAME)'",
    signs: ['.github/copilot-instructions.md'],
    next: 'start copilot, trust the folder if it asks, and type /mcp',
  },
  {
    name: 'antigravity',
    title: 'Antigravity',
    project: ['.agents/mcp_config.json'],
    user: () => [join(homedir(), '.gemini/config/mcp_config.json')],
    syntax: 'json-with-comments',
    servers: 'mcpServers',
    entry: (words) => ({ ...command(words), cwd: '.' }),
    rules: 'allow the tool when it asks',
    signs: ['.agents/mcp_config.json', '.agents/rules', '.agents/workflows'],
    next: 'start Antigravity and open its list of MCP servers',
  },
];

export function hostNamed(name: string): Host {
  const host = HOSTS.find((row) => row.name === name.toLowerCase());
  if (host) return host;
  const names = HOSTS.map((row) => row.name);
  const hint = didYouMean(name, names);
  throw new UsageError(`"${name}" is not a host.${hint}\nHosts: ${names.join(', ')}`);
}

function command([program = '', ...args]: string[]): JsonObject {
  return { command: program, args };
}

/** For `.mcp.json`, which two hosts read. Without `:-`, an unset variable is a fault. */
function sharedEntry(words: string[], variables: string[]): JsonObject {
  return { ...command(words), ...passing('env', variables, '${%:-}') };
}

function editorEntry(words: string[], variables: string[]): JsonObject {
  return { type: 'stdio', ...command(words), ...passing('env', variables, '${env:%}') };
}

/** `%` stands for the name in the host's way of referring to a variable. */
function passing(key: string, variables: string[], reference: string): JsonObject {
  const pairs = variables.map((name) => [name, reference.split('%').join(name)]);
  return pairs.length > 0 ? { [key]: Object.fromEntries(pairs) } : {};
}

function folder(variable: string, inHome = ''): string {
  return process.env[variable] || join(homedir(), inHome);
}

function applicationData(): string {
  if (process.platform === 'win32') return folder('APPDATA', 'AppData/Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support');
  return folder('XDG_CONFIG_HOME', '.config');
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { doguBin, type Workspace } from '../support/workspace.ts';

export const REVISIONS = ['2025-11-25', '2026-07-28'];
export const TOKEN = 'token-of-the-tests-0123456789';
/** One red pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);

/** A shell tool. `header` holds its tags, one a line. */
export function script(body: string, ...header: string[]) {
  return ['#!/bin/sh', '# A test tool.', ...header.map((tag) => `# ${tag}`), body, ''].join('\n');
}

export function isAlive(pid: number | string) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

/** The SDK's client on `dogu serve`. */
export async function overStdio(
  ws: Workspace,
  revision = REVISIONS[0],
  { args = [], cwd = '.', env = {} } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [doguBin, 'serve', ...args],
    cwd: ws.path(cwd),
    env: { ...ws.env, ...env },
  });
  return connect(transport, revision);
}

export function overHttp(url: string, revision = REVISIONS[1], token = TOKEN) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), revision);
}

async function connect(transport, revision) {
  const mode = revision === REVISIONS[0] ? 'legacy' : { pin: revision };
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);

  const call = (name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, options);
  return {
    client,
    call,
    /** The result as a model that is shown the text would read it. */
    value: async (name, args = {}) => JSON.parse((await call(name, args)).content[0].text),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    /** Gives a list that gains an item with each `list_changed`. */
    async listen() {
      const changes = [];
      client.setNotificationHandler(
        'notifications/tools/list_changed',
        (n) => void changes.push(n),
      );
      if (revision !== REVISIONS[0]) await client.listen({ toolsListChanged: true });
      return changes;
    },
  };
}

/** `dogu serve --http` on a free port. */
export async function startHttp(ws: Workspace, args = [], env = { DOGU_TOKEN: TOKEN }) {
  const server = ws.start('dogu', ['serve', '--http', '0', ...args], { env });
  await expect.poll(server.stdout).toContain('Token');
  const [, port] = /:(\d+)\/mcp/.exec(server.stdout());
  return { ...server, port, url: `http://127.0.0.1:${port}/mcp` };
}

/** `dogu serve` with nothing between the test and its streams. */
export function overPipes(ws: Workspace) {
  const child = spawn('dogu', ['serve'], { cwd: ws.root, env: ws.env });
  onTestFinished(() => void child.kill());
  const seen = { lines: [], stderr: '' };
  createInterface({ input: child.stdout }).on('line', (line) => seen.lines.push(line));
  child.stderr.on('data', (data) => (seen.stderr += data));
  const messages = () => seen.lines.map((line) => JSON.parse(line));
  return {
    child,
    seen,
    messages,
    exited: once(child, 'close'),
    send: (line: string) => child.stdin.write(`${line}\n`),
    async answer(id) {
      const find = () => messages().find((message) => message.id === id);
      await expect.poll(find).toBeDefined();
      return find();
    },
  };
}

export function callLine(id, name, args = '{}') {
  return `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;
}

import { type Caller, createCaller } from '../call/caller.ts';
import { openCatalog } from '../catalog/open.ts';
import type { Catalog } from '../tool/catalog.ts';
import { serveOverStdio } from './stdio.ts';
import { takeToken } from './token.ts';

/** `dogu serve`, as a host starts it. `user` says that user-level settings did. */
export function main(user: boolean): Promise<void> {
  const { catalog, caller } = openTools(user);
  if (process.stdin.isTTY) {
    process.stderr.write('Waiting for an MCP client on stdin. To add one: dogu connect HOST\n');
  }
  return serveOverStdio(catalog, caller);
}

export function openTools(user: boolean): { catalog: Catalog; caller: Caller; token?: string } {
  const token = takeToken();
  // Gemini CLI runs the user's own discovery command itself, and other hosts never had those tools.
  const catalog = openCatalog({ user, inherit: false });
  return { catalog, caller: createCaller(catalog, 'mcp'), token };
}

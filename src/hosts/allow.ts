import { editHost } from './connect.ts';
import { entryIn } from './mcp-entry.ts';
import { scopeOf, settingsOf } from './scope.ts';
import type { Draft } from './settings/draft.ts';
import type { Host } from './table.ts';

/** The tools that a host runs unasked in this project by dogu's rules. */
export function allowedIn(draft: Draft, host: Host, root: string): string[] {
  if (typeof host.rules === 'string') return [];
  return host.rules.read(draft, root, settingsOf(draft, host, scopeOf(root)));
}

/** Drafts rules for exactly these tools. Where dogu can write none, it tells what the user can do. */
export function allow(draft: Draft, host: Host, root: string, names: string[]): string | undefined {
  const { rules } = host;
  if (typeof rules === 'string') return rules;
  const scope = scopeOf(root);
  const settings = settingsOf(draft, host, scope);
  // These rules are part of the server's entry, and half an entry would not load.
  if (host.syntax === 'toml' && !entryIn(settings, host)) {
    return `run dogu connect ${host.name} in this project first`;
  }
  editHost(draft, host, scope, () => rules.write(draft, root, settings, names));
  return undefined;
}

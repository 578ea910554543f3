import { adopt, adoptedIn, giveBack, type Layout, removeHandWritten } from './adopt.ts';
import { type Route, routeIn } from './connections.ts';
import { addEntry, removeEntry } from './mcp-entry.ts';
import { addNative, removeNative } from './native.ts';
import { noteOrigin, originOf, reversibly } from './originals.ts';
import { configOf, type Scope, settingsFile, settingsOf } from './scope.ts';
import type { Draft } from './settings/draft.ts';
import { GEMINI, HOSTS, type Host } from './table.ts';

export interface Connecting {
  via: Route;
  /** The variables that an MCP entry passes on. */
  variables: string[];
}

/** Drafts the connection, and tells whether a hand-written setup was adopted on the way. */
export function connect(draft: Draft, host: Host, scope: Scope, how: Connecting): boolean {
  const settings = settingsOf(draft, host, scope);
  let adopted: Layout | undefined;
  editHost(draft, host, scope, () => {
    if (host !== GEMINI) return addEntry(settings, host, scope, how.variables);
    const config = configOf(draft, scope);
    adopted = adopt(settings, config);
    if (adopted || !routeIn(settings, host)) {
      noteOrigin(draft, settings.file, adopted ?? (adoptedIn(config) ? 'config' : 'nested'));
    }
    // Adding comes first: a file that was empty in between would lose its layout.
    if (how.via === 'native') {
      addNative(draft, settings, scope);
      removeEntry(settings, host);
    } else {
      addEntry(settings, host, scope, how.variables);
      removeNative(settings);
    }
    if (adopted) removeHandWritten(settings, adopted);
  });
  return adopted !== undefined;
}

export function disconnect(draft: Draft, host: Host, scope: Scope): void {
  const removal = (copy: Draft): void => removeAll(copy, host, scope);
  reversibly(draft, removal, () => removal(draft));
}

/** Every edit of a host's settings goes through here, so that `disconnect` can take it back. */
export function editHost(draft: Draft, host: Host, scope: Scope, edit: () => void): void {
  settingsOf(draft, host, scope).mend();
  reversibly(draft, (copy) => removeAll(copy, host, scope), edit);
}

/** The route that stays unless the user names one. Windows cannot start the launcher. */
export function defaultRoute(draft: Draft, host: Host, scope: Scope): Route {
  if (host !== GEMINI || process.platform === 'win32') return 'mcp';
  return routeIn(settingsOf(draft, host, scope), host) ?? 'native';
}

/** This host, and any other that reads the same file. */
export function sharing(host: Host, scope: Scope): Host[] {
  return HOSTS.filter((other) => settingsFile(other, scope) === settingsFile(host, scope));
}

function removeAll(draft: Draft, host: Host, scope: Scope): void {
  const settings = settingsOf(draft, host, scope);
  if (scope.root !== undefined && typeof host.rules !== 'string') {
    host.rules.write(draft, scope.root, settings, []);
  }
  if (host === GEMINI && routeIn(settings, host)) {
    const origin = originOf(draft, settings.file);
    if (origin !== 'config') giveBack(settings, configOf(draft, scope), origin);
    removeNative(settings);
  }
  removeEntry(settings, host);
}

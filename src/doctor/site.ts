import { connect, defaultRoute } from '../hosts/connect.ts';
import type { Connection } from '../hosts/connections.ts';
import { type Scope, scopeOf } from '../hosts/scope.ts';
import type { Draft } from '../hosts/settings/draft.ts';
import type { Host } from '../hosts/table.ts';
import { variablesOf } from '../hosts/variables.ts';
import type { Catalog, Listing } from '../tool/catalog.ts';
import type { Handshake } from './handshake.ts';

/** What every check looks at. */
export interface Site {
  catalog: Catalog;
  /** The folder whose settings apply. Absent where only the user's do. */
  root: string | undefined;
  listing: Listing;
  connections: Connection[];
  handshake: Handshake;
}

/** The project's scope, whose settings win, and then the user's. */
export function scopesOf({ root }: Site): Scope[] {
  return [...new Set([root, undefined])].map(scopeOf);
}

/** A mend that does what `dogu connect` does. */
export function reconnect(host: Host, scope: Scope, { listing }: Site): (draft: Draft) => void {
  return (draft) => {
    const via = defaultRoute(draft, host, scope);
    connect(draft, host, scope, { via, variables: variablesOf(listing.tools, scope) });
  };
}

/** Ends a `dogu` command so that it applies to this scope. */
export function userFlag({ root }: Scope): string {
  return root === undefined ? ' --user' : '';
}

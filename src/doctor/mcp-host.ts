import type { Variables } from '../call/environment.ts';
import { which } from '../call/launch/which.ts';
import { isTrusted } from '../catalog/trust.ts';
import { count } from '../cli/layout.ts';
import type { Connection } from '../hosts/connections.ts';
import { entryIn, wordsOf } from '../hosts/mcp-entry.ts';
import { scopeOf, settingsOf } from '../hosts/scope.ts';
import type { Host } from '../hosts/table.ts';
import { variablesOf } from '../hosts/variables.ts';
import type { JsonObject } from '../tool/schema.ts';
import { type Finding, fault, note, ok, some } from './finding.ts';
import { reconnect, type Site, userFlag } from './site.ts';

/** Starts the server from the entry that the host would use: the project's, or else the user's. */
export async function checkMcpHost(host: Host, site: Site): Promise<Finding[]> {
  const connection = mcpConnection(host, site);
  if (!connection) return [];
  const { scope, file } = connection;
  const entry = entryOf(connection);
  if (entry.enabled === false || entry.disabled === true) {
    return [note('disabled', 'The server is switched off.', 'Switch it on there.', { file })];
  }
  const words = wordsOf(entry);
  const again = `dogu connect ${host.name}${userFlag(scope)}`;
  if (!which(words[0] ?? '', process.env as Variables, process.cwd())) {
    const fix = `Put it on PATH, or install dogu in the project and run ${again}.`;
    return [fault('server', `The server's program "${words[0]}" was not found.`, fix, { file })];
  }
  const tools = await site.handshake(words, process.cwd());
  if (typeof tools === 'string') {
    const fix = `Check that dogu is installed, and run ${again}.`;
    return [fault('server', `"${words.join(' ')}" gave no handshake: ${tools}`, fix, { file })];
  }
  return [
    ok('server', `"${words.join(' ')}" offers ${count(tools.length, 'tool')}`),
    ...(scope.root === undefined ? userLevel(words, site, file) : codexTrust(connection)),
    ...unpassedVariables(connection, site),
  ];
}

export function mcpConnection(host: Host, { connections }: Site): Connection | undefined {
  return connections.find((one) => one.host === host && one.via === 'mcp');
}

export function entryOf({ host, scope }: Connection): JsonObject {
  return entryIn(settingsOf(new Map(), host, scope), host) ?? {};
}

/** What a host starts from the user's settings leaves a project alone until `dogu init` ran there. */
export function projectTrust({ catalog: { project } }: Site): Finding[] {
  if (project.folder === undefined || isTrusted(project.home, project.root)) return [];
  const message = "Your own settings offer this project's tools only once you have set it up.";
  return [fault('not-set-up', message, 'Read the tools in .dogu/, then run dogu init.')];
}

function userLevel(words: string[], site: Site, file: string): Finding[] {
  if (words.includes('--user')) return projectTrust(site);
  const message = 'The server would run the tools of any folder that the host is started in.';
  return [fault('unguarded', message, 'Add --user after serve.', { file })];
}

function codexTrust({ host, scope: { root = '' } }: Connection): Finding[] {
  if (host.name !== 'codex') return [];
  try {
    const projects = Object.entries(
      settingsOf(new Map(), host, scopeOf(undefined)).get('projects') ?? {},
    );
    const trusts = ([folder, { trust_level }]: [string, JsonObject]): boolean =>
      `${root}/`.startsWith(`${folder}/`) && trust_level === 'trusted';
    if (projects.some(trusts)) return [];
  } catch {
    // Broken settings trust nothing.
  }
  const message = "This folder is not trusted yet, so the project's settings are ignored.";
  return [note('trust', message, 'Start codex here and trust the folder.')];
}

function unpassedVariables(connection: Connection, site: Site): Finding[] {
  const { host, scope, file } = connection;
  const named = (entry: JsonObject): string[] => JSON.stringify(entry).match(/\w+/g) ?? [];
  const present = named(entryOf(connection));
  const declared = variablesOf(site.listing.tools, scope);
  const passable = named(host.entry([], declared));
  const missing = declared.filter((name) => passable.includes(name) && !present.includes(name));
  if (missing.length === 0) return [];
  // A value in `.env` gets through either way.
  const report = missing.some((name) => process.env[name]) ? fault : note;
  const fix = `Run dogu connect ${host.name}${userFlag(scope)}.`;
  const mend = reconnect(host, scope, site);
  return [report('variables', `The entry does not pass on ${some(missing)}.`, fix, { file, mend })];
}

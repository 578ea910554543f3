import { count } from '../../cli/layout.ts';
import { DISCOVERED } from '../../hosts/gemini-policy.ts';
import { wordsOf } from '../../hosts/mcp-entry.ts';
import { GEMINI } from '../../hosts/table.ts';
import { type Finding, fault, ok } from '../finding.ts';
import type { Declared } from '../handshake.ts';
import { checkMcpHost, entryOf, mcpConnection } from '../mcp-host.ts';
import type { Site } from '../site.ts';
import { checkCall } from './call.ts';
import { checkDiscovery } from './discovery.ts';
import { checkKeys, commandFor } from './keys.ts';
import { checkLauncher } from './launcher.ts';
import { checkTrust } from './trust.ts';
import { checkVisibility } from './visibility.ts';

/** What the host adds to each declaration: `wait_for_previous`, and a text on discovered tools. */
const ADDED_BYTES = { mcp: 270, native: 1010 };

/** Follows a tool's way to the model in Gemini CLI, whether dogu or the user wrote the setup. */
export async function checkGemini(site: Site): Promise<Finding[]> {
  const { root } = site;
  const server = mcpConnection(GEMINI, site);
  const inProject = [commandFor('discoveryCommand', site), server].some(
    (source) => source?.scope.root !== undefined,
  );
  const trust = inProject || server ? checkTrust(root ?? process.cwd()) : [];
  // The host starts nothing in a folder that the user has refused, so neither does this.
  const refused = trust.some(({ level }) => level === 'fault');
  return [
    ...checkKeys(site),
    ...(refused ? [] : [...(await checkNative(site)), ...(await checkMcp(site))]),
    ...(inProject ? startFolder(site) : []),
    ...trust,
  ];
}

async function checkNative(site: Site): Promise<Finding[]> {
  const [discovery, call] = [commandFor('discoveryCommand', site), commandFor('callCommand', site)];
  if (!discovery) return [];
  const launcher = checkLauncher(discovery, site);
  if (launcher.some(({ check, level }) => check === 'launcher' && level === 'fault'))
    return launcher;
  const { findings, declared } = await checkDiscovery(discovery);
  const calling = call ? checkCall(call) : [];
  const commands = discovery.text.length + (call?.text.length ?? 0);
  return [
    ...launcher,
    ...findings,
    ...calling,
    ...requestSize(declared, ({ name }) => ADDED_BYTES.native + commands + name.length),
    ...checkVisibility(declared, DISCOVERED, site),
  ];
}

async function checkMcp(site: Site): Promise<Finding[]> {
  const connection = mcpConnection(GEMINI, site);
  const findings = await checkMcpHost(GEMINI, site);
  if (!connection || findings[0]?.level !== 'ok') return findings;
  const declared = await site.handshake(wordsOf(entryOf(connection)), process.cwd());
  if (typeof declared === 'string') return findings;
  return [
    ...findings,
    ...requestSize(declared, () => ADDED_BYTES.mcp),
    ...checkVisibility(declared, 'mcp_dogu_', site),
  ];
}

function requestSize(declared: Declared[], added: (tool: Declared) => number): Finding[] {
  if (declared.length === 0) return [];
  const bytes = declared.reduce((sum, tool) => {
    const { name, description, inputSchema } = tool;
    const own = JSON.stringify({ name, description, parametersJsonSchema: inputSchema });
    return sum + Buffer.byteLength(own) + added(tool);
  }, 0);
  return [
    { ...ok('size', `The tool list adds about ${count(bytes, 'byte')} to each request`), bytes },
  ];
}

function startFolder({ root }: Site): Finding[] {
  if (process.cwd() === root) return [];
  const message = "Started in this sub-folder, Gemini CLI does not read the project's settings.";
  return [fault('sub-folder', message, `Start it in ${root}.`)];
}

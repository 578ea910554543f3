import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { geminiSettingsFile } from '../catalog/gemini-settings.ts';
import { openCatalog } from '../catalog/open.ts';
import { connections } from '../hosts/connections.ts';
import { isHome } from '../hosts/init.ts';
import { GEMINI, HOSTS } from '../hosts/table.ts';
import { type Finding, fault } from './finding.ts';
import { checkGemini } from './gemini/check.ts';
import { handshaker } from './handshake.ts';
import { checkMcpHost } from './mcp-host.ts';
import { checkSettings } from './settings.ts';
import type { Site } from './site.ts';
import { checkTools } from './tools.ts';

export interface Section {
  title: string;
  findings: Finding[];
}

/** Checks the tools, and every host that has to do with them. It runs no tool. */
export async function diagnose(): Promise<Section[]> {
  const catalog = openCatalog();
  const { project } = catalog;
  const root = project.folder === undefined ? nearestSettings(project.root) : project.root;
  const site: Site = {
    catalog,
    root,
    listing: await catalog.list(),
    connections: connections(root),
    handshake: handshaker(),
  };
  const hosts = await Promise.all(
    HOSTS.map(async (host) => {
      const findings = checkSettings(host, site);
      if (findings.length === 0) {
        findings.push(...(await (host === GEMINI ? checkGemini(site) : checkMcpHost(host, site))));
      }
      return { title: host.title, findings };
    }),
  );
  const used = hosts.filter(({ findings }) => findings.length > 0);
  if (used.length === 0) {
    const fix = project.folder
      ? 'Run dogu connect gemini, or name another host.'
      : 'Run dogu init.';
    used.push({ title: 'Hosts', findings: [fault('no-host', 'No host is connected.', fix)] });
  }
  const tools = await checkTools(site);
  return tools.length > 0 ? [{ title: 'Tools', findings: tools }, ...used] : used;
}

/** A hand-written setup has no `.dogu/`, so its settings mark its root. */
function nearestSettings(folder: string): string | undefined {
  if (isHome(folder)) return undefined;
  if (existsSync(geminiSettingsFile(folder))) return folder;
  return folder === dirname(folder) ? undefined : nearestSettings(dirname(folder));
}

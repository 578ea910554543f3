import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { geminiSettingsFile, peekSettings } from '../catalog/gemini-settings.ts';
import { isTrusted } from '../catalog/trust.ts';
import type { Catalog, Project } from '../tool/catalog.ts';
import { isObject } from '../tool/schema.ts';
import type { Tool } from '../tool/tool.ts';
import { declarationsJson } from './declarations.ts';
import type { Origin } from './runner/runner.ts';

/** Prints the tool list, lets the host go on, and stays on as its runner. */
export async function discover(catalog: Catalog, origin: Omit<Origin, 'exports'>): Promise<void> {
  const [{ offered }, overMcp] = await Promise.all([catalog.list(), mcpOffers(catalog.project)]);
  const tools = offered.filter((tool) => !overMcp(tool));
  writeFileSync(1, declarationsJson(tools));
  closeSync(1);
  // Takes descriptor 1, so that no pipe of a tool's does.
  openSync('/dev/null', 'w');

  if (tools.length === 0 || !(await catalog.config()).runner) return;
  const { startRunner } = await import('./runner/runner.ts');
  startRunner(catalog, { ...origin, exports: readFileSync(0, 'latin1') });
}

/** Tells which tools the same Gemini CLI gets from dogu's MCP server: none is offered twice. */
async function mcpOffers({ root, folder, home }: Project): Promise<(tool: Tool) => boolean> {
  const connected = async (place: string | undefined): Promise<boolean> => {
    const { mcpServers } = await peekSettings(geminiSettingsFile(place), /"dogu"\s*:/);
    return isObject(mcpServers) && 'dogu' in mcpServers;
  };
  const [inProject, forUser] = await Promise.all([connected(root), connected(undefined)]);
  if (!inProject && !forUser) return () => false;
  const withProject = inProject || !folder || isTrusted(home, root);
  const inherited = geminiSettingsFile(undefined);
  return ({ personal, file }) => file !== inherited && (personal || withProject);
}

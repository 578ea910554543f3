import { join } from 'node:path';
import { parseConfig } from '../catalog/config-file.ts';
import { openCatalog } from '../catalog/open.ts';
import { readTextIfAny } from '../tool/text.ts';
import type { Tool } from '../tool/tool.ts';
import type { Scope } from './scope.ts';

/** The variables that a scope's own tools and `config.json` ask for. */
export async function declaredVariables(scope: Scope): Promise<string[]> {
  const user = scope.root === undefined;
  const { tools } = await openCatalog({ cwd: scope.root, user, inherit: false }).list();
  return variablesOf(tools, scope);
}

export function variablesOf(tools: Tool[], { root, folder }: Scope): string[] {
  const declared = tools
    .filter((tool) => tool.personal === (root === undefined))
    .flatMap((tool) => tool.variables.map(({ name }) => name));
  const config = join(folder, 'config.json');
  const { env = [] } = parseConfig(config, readTextIfAny(config) ?? '').values;
  return [...new Set([...declared, ...env])].filter((name) => /^\w+$/.test(name)).sort();
}

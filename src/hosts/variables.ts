import { openCatalog } from '../catalog/open.ts';
import type { Tool } from '../tool/tool.ts';
import { configOf, type Scope } from './scope.ts';

/** The variables that a scope's own tools and `config.json` ask for. */
export async function declaredVariables(scope: Scope): Promise<string[]> {
  const { tools } = await openCatalog({ cwd: scope.root, inherit: false }).list();
  return variablesOf(tools, scope);
}

export function variablesOf(tools: Tool[], scope: Scope): string[] {
  const declared = tools
    .filter((tool) => tool.personal === (scope.root === undefined))
    .flatMap((tool) => tool.variables.map(({ name }) => name));
  const passed = configOf(new Map(), scope)
    .list('env')
    .filter((name) => typeof name === 'string');
  return [...new Set([...declared, ...passed])].filter((name) => /^\w+$/.test(name)).sort();
}

import type { Catalog } from '../tool/catalog.ts';
import { messageOf } from '../tool/problem.ts';
import type { Tool } from '../tool/tool.ts';
import { environmentReader, type Variables } from './environment.ts';
import { interpreterFor, programFault } from './launch/interpreter.ts';
import { which } from './launch/which.ts';

/** Each program, variable or interpreter that a tool lacks, with its fix. Runs nothing. */
export async function missingRequirements(tool: Tool, catalog: Catalog): Promise<string[]> {
  const { project } = catalog;
  const env = (await environmentReader(project)()).of(tool, await catalog.config());
  try {
    return unmet(tool, interpreterFor(tool, env, project).env, project.root);
  } catch (error) {
    return [...new Set([messageOf(error), ...unmet(tool, env, project.root)])];
  }
}

/** Those of a tool's `@env`, `@secret` and `@requires` that `env` does not meet. */
export function unmet({ variables, requires }: Tool, env: Variables, root: string): string[] {
  return [
    ...variables
      .filter(({ name, optional }) => !optional && !env[name])
      .map(
        ({ name }) =>
          `The variable ${name} is not set. Export it, or add ${name}=… to the project's .env.`,
      ),
    ...requires.filter((name) => !which(name, env, root)).map((name) => programFault(name, root)),
  ];
}

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { configReader } from '../../catalog/config.ts';
import type { Catalog, Project } from '../../tool/catalog.ts';
import { UserError } from '../../tool/problem.ts';
import type { Template, Tool } from '../../tool/tool.ts';
import { MANIFEST, type PackedTool, readManifest } from '../manifest.ts';

/** The fixed tools of the pack in `folder`, to be run in `project`. */
export function packCatalog(folder: string, project: Project): Catalog {
  const manifest = readManifest(folder);
  if (!manifest) throw new UserError(`${join(folder, MANIFEST)} is damaged. Install it again.`);
  const tools = manifest.tools.map((packed) => unpack(packed, folder));
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const modules = new Map(manifest.tools.map(({ name, module = '' }) => [name, module]));
  const variables = tools.flatMap((tool) => tool.variables);
  const secrets = [...new Set(variables.filter(({ secret }) => secret).map(({ name }) => name))];
  const readConfig = configReader(project);
  return {
    project,
    async config() {
      const { config } = await readConfig();
      return { ...config, env: [...config.env, ...manifest.env] };
    },
    list: async () => ({ tools, offered: tools, problems: [] }),
    find: async (name) => byName.get(name),
    secretNames: () => secrets,
    moduleUrl: async ({ name }) => pathToFileURL(join(folder, modules.get(name) ?? '')).href,
  };
}

function unpack({ words = {}, ...tool }: PackedTool, folder: string): Tool {
  const located = (template: Template): Template =>
    template.map((group) =>
      group.map((word) =>
        word.map((part) =>
          typeof part === 'string' && Object.hasOwn(words, part)
            ? join(folder, words[part] ?? '')
            : part,
        ),
      ),
    );
  const { program } = tool;
  return {
    ...tool,
    file: join(folder, tool.file),
    importRoot: tool.importRoot && join(folder, tool.importRoot),
    program:
      program.kind === 'command' ? { ...program, template: located(program.template) } : program,
    // Like a personal tool, it must not import modules from whatever folder it is used in.
    personal: true,
  };
}

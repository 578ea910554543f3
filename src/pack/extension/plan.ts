import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { contains } from '../../call/confine.ts';
import { place, shortPath } from '../../cli/style.ts';
import type { Catalog } from '../../tool/catalog.ts';
import { UsageError, UserError } from '../../tool/problem.ts';
import { isObject, type JsonObject } from '../../tool/schema.ts';
import { readTextIfAny } from '../../tool/text.ts';
import type { Tool } from '../../tool/tool.ts';
import { type Contents, contentsOf, sealed } from '../contents.ts';
import { textFile } from '../files.ts';
import type { Plan } from '../folder.ts';
import { refuseLeaks } from '../leaks.ts';
import { readManifest } from '../manifest.ts';
import { readSkill } from '../skill/read.ts';
import { staleMessage } from '../stale.ts';
import { packedBefore, SKILLS } from '../target.ts';

export interface ExtensionPlan extends Plan {
  skills: string[];
  /** The project's tools that neither the server nor a skill has. */
  absent: string[];
}

const CONFIG = 'gemini-extension.json';

/** The project's always-on tools behind an MCP server, and its skills. */
export async function planExtension(
  name: string,
  folder: string,
  catalog: Catalog,
): Promise<ExtensionPlan> {
  const { project } = catalog;
  packedBefore(folder, 'extension');
  const listing = await catalog.list();
  const broken = listing.problems.find(({ file }) => contains(join(project.root, '.dogu'), file));
  if (broken) throw new UserError(`${place(broken.file, broken.line)} ${broken.message}`);
  const isOwn = ({ personal }: Tool): boolean => !personal;
  const tools = listing.offered.filter((tool) => isOwn(tool) && tool.program.kind !== 'adopted');
  const skills = skillFolders(project.root);
  if (tools.length + skills.size === 0) {
    throw new UserError('This project has no tools or skills to pack. Add one with dogu new NAME.');
  }

  const contents = await contentsOf('extension', tools, catalog);
  const covered = new Set(tools.map((tool) => tool.name));
  for (const [skill, from] of skills) {
    if (contains(from, folder))
      throw new UsageError(`--out lies in the skill ${skill}. Change it.`);
    const stale = from.includes(join(SKILLS)) && (await staleMessage(skill, from, catalog));
    if (stale) throw new UserError(stale);
    const { files, withheld } = readSkill(from, project);
    for (const [path, file] of files) contents.files.set(`skills/${skill}/${path}`, file);
    contents.withheld.push(...withheld);
    for (const tool of readManifest(from)?.tools ?? []) covered.add(tool.name);
  }

  const file = join(folder, CONFIG);
  const config = configure(name, readConfig(file), contents);
  const shared = new Map([[CONFIG, textFile(`${JSON.stringify(config, undefined, 2)}\n`, file)]]);
  const files = sealed(contents);
  refuseLeaks(new Map([...files, ...shared]), catalog);
  return {
    ...contents,
    folder,
    files,
    shared,
    tools: tools.map((tool) => tool.name),
    skills: [...skills.keys()],
    absent: listing.tools
      .filter(isOwn)
      .flatMap((tool) => (covered.has(tool.name) ? [] : tool.name)),
  };
}

/** By name. As in Gemini CLI, `.agents` wins over `.gemini`. */
function skillFolders(root: string): Map<string, string> {
  const parents = [join(root, '.gemini/skills'), join(root, SKILLS)].filter((one) =>
    existsSync(one),
  );
  return new Map(
    parents
      .flatMap((parent) => readdirSync(parent).map((name) => [name, join(parent, name)] as const))
      .filter(([, folder]) => existsSync(join(folder, 'SKILL.md'))),
  );
}

function readConfig(file: string): JsonObject {
  try {
    const config: unknown = JSON.parse(readTextIfAny(file) ?? '{}');
    if (isObject(config)) return config;
  } catch {
    // The message below fits this too.
  }
  throw new UserError(`${shortPath(file)} is not a JSON object. Mend it, or remove it.`);
}

/** Sets the name and the server. The version and whatever else the author wrote stay. */
function configure(name: string, config: JsonObject, { tools, env }: Contents): JsonObject {
  const servers = isObject(config.mcpServers) ? config.mcpServers : {};
  const present = isObject(servers[name]) ? servers[name] : {};
  const args = ['${extensionPath}${/}scripts${/}serve.mjs'];
  if (name in servers && JSON.stringify(present.args) !== JSON.stringify(args)) {
    throw new UserError(`${CONFIG} has another server named "${name}". Rename that one.`);
  }
  // Gemini CLI keeps secret-looking variables from a server, unless its entry names them.
  const names = [...env, ...tools.flatMap(({ variables }) => variables.map((one) => one.name))];
  const passed = names.filter((one) => /^\w+$/.test(one)).sort();
  const references = Object.fromEntries(passed.map((one) => [one, `\${${one}}`]));
  const own = Object.entries(isObject(present.env) ? present.env : {}).filter(
    ([key, value]) => value !== `\${${key}}`,
  );
  const server = {
    command: 'node',
    ...present,
    args,
    env: { ...references, ...Object.fromEntries(own) },
  };
  const fresh = { name, version: '0.1.0', description: `The ${name} tools and skills.` };
  return { ...fresh, ...config, name, mcpServers: { ...servers, [name]: server } };
}

import type { Catalog, Listing } from '../tool/catalog.ts';
import { OFFERED_TOOLS } from '../tool/limits.ts';
import { nameMatcher } from '../tool/name.ts';
import type { Problem } from '../tool/problem.ts';
import type { Tool } from '../tool/tool.ts';
import { adoptionReader } from './adoption.ts';
import { configReader } from './config.ts';
import { findProject, type Start } from './project.ts';
import { openShelf } from './shelf.ts';

export interface Options extends Start {
  /** Whether to take in the hand-written tools of the user's own Gemini CLI settings. */
  inherit?: boolean;
  /** `false` leaves out every hand-written setup, so that listing starts no program of the project's. */
  adopt?: boolean;
}

export function openCatalog({ inherit = true, adopt = true, ...start }: Options = {}): Catalog {
  const project = findProject(start);
  const { root, home, folder } = project;
  const personal = openShelf(root, home, true);
  const own = folder === undefined ? undefined : openShelf(root, folder, false);
  const shelves = own ? [own, personal] : [personal];
  const readConfig = configReader(project);
  const readAdopted = adopt ? adoptionReader(project, inherit) : async () => [];
  let settingsSources: string[] = [];

  async function list(): Promise<Listing> {
    const loaded = await readConfig();
    const [adopted, ...shelved] = await Promise.all([
      readAdopted(loaded, true),
      ...shelves.map((shelf) => shelf.list()),
    ]);
    settingsSources = [
      ...loaded.files.map(({ file }) => file),
      ...adopted.flatMap(({ stamps }) => stamps.map(([path]) => path)),
    ];
    const entries = [
      ...shelved.flatMap((found) => [...found]),
      ...adopted.flatMap(({ tools }) => tools.map((tool): Entry => [tool.name, tool])),
    ];
    const winners = new Map<string, Tool | Problem>();
    for (const [name, entry] of entries) {
      const rival = winners.get(name);
      if (!rival || outranks(entry, rival)) winners.set(name, entry);
    }
    const tools = [...winners.values()].filter(isTool).sort((a, b) => (a.name < b.name ? -1 : 1));
    const problems = [
      ...[...loaded.files, ...adopted].flatMap((source) => source.problems),
      ...entries.flatMap(([, entry]) => (isTool(entry) ? [] : [entry])),
    ];
    const fleeting = adopted.length > 0 || problems.length > 0;
    return { ...offer(tools, problems, loaded.config.onDemand), fleeting };
  }

  async function find(name: string): Promise<Tool | Problem | undefined> {
    const filed = (await own?.find(name)) ?? (await personal.find(name));
    if (filed && !(isTool(filed) && filed.personal)) return filed;
    const loaded = await readConfig();
    const adopted = async (again: boolean): Promise<Tool | undefined> =>
      (await readAdopted(loaded, again)).flatMap(({ tools }) => tools).find((t) => t.name === name);
    const rival = await adopted(false);
    if (filed) return rival && outranks(rival, filed) ? rival : filed;
    return rival ?? adopted(true);
  }

  return {
    project,
    list,
    find,
    config: async () => (await readConfig()).config,
    secretNames: () => shelves.flatMap((shelf) => shelf.secretNames()),
    sources: () => [...settingsSources, ...shelves.flatMap((shelf) => shelf.sources())],
    moduleUrl: (tool) => (own && !tool.personal ? own : personal).moduleUrl(tool),
  };
}

type Entry = [name: string, entry: Tool | Problem];

function isTool(entry: Tool | Problem): entry is Tool {
  return 'name' in entry;
}

/** Files come before adopted tools, except that anything of the project's beats a personal tool. */
function outranks(later: Tool | Problem, earlier: Tool | Problem): boolean {
  return isTool(later) && isTool(earlier) && earlier.personal && !later.personal;
}

function offer(tools: Tool[], problems: Problem[], onDemand: string[]): Listing {
  const isHidden = nameMatcher(onDemand);
  const wanted = tools.filter(({ name }) => !isHidden(name));
  const extra = wanted[OFFERED_TOOLS];
  if (extra) {
    const message = `There are ${wanted.length} tools and hosts take ${OFFERED_TOOLS}, so those from "${extra.name}" on are not offered. Name some under "onDemand" in .dogu/config.json.`;
    problems.push({ file: extra.file, line: 1, message });
  }
  return { tools, offered: wanted.slice(0, OFFERED_TOOLS), problems };
}

import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { CallError } from '../tool/outcome.ts';
import { messageOf, type Problem } from '../tool/problem.ts';
import { type Stamps, stampOf, unchanged, whileUnchanged } from '../tool/stamp.ts';
import type { Tool } from '../tool/tool.ts';
import { compile } from './compile/client.ts';
import type { Bundle, Card } from './compile/jobs.ts';
import { scanTools } from './scan.ts';
import { openStore } from './store.ts';

/** The tools of one `.dogu/` folder, the project's or the user's, with their cache. */
export interface Shelf {
  list(): Promise<Map<string, Tool | Problem>>;
  find(name: string): Promise<Tool | Problem | undefined>;
  secretNames(): string[];
  sources(): string[];
  moduleUrl(tool: Tool): Promise<string>;
}

export function openShelf(root: string, folder: string, personal: boolean): Shelf {
  const store = openStore({ root, cache: join(folder, 'cache') }, crc32);
  const scan = whileUnchanged(() => {
    const { entries, folders } = scanTools(join(folder, 'tools'));
    const files = [...entries.values()].filter((entry) => typeof entry === 'string');
    return { value: { entries, files, folders }, paths: folders };
  });
  let cards = new Map(store.read<[string, Card][]>('catalog'));
  let secrets: string[] | undefined;
  const tools = new WeakMap<Card, Tool>();
  /** Each has only the stamps that its tool's card lacks, since finding the tool checks those. */
  const bundles = new WeakMap<Tool, Bundle>();
  let turn: Promise<unknown> = Promise.resolve();

  /** Calls that need the same work wait for the first, and then find it done. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = turn.then(work);
    turn = done.catch(() => {});
    return done;
  }

  function isFresh(made: { stamps: Stamps } | undefined, look = stampOf): boolean {
    return made !== undefined && unchanged(made.stamps, look);
  }

  async function declare(wanted: string[]): Promise<void> {
    const look = remembered(stampOf);
    const { files } = scan();
    // New files are read too, so that every tool's secrets are known to every call.
    const stale = new Set([
      ...wanted.filter((file) => !isFresh(cards.get(file), look)),
      ...files.filter((file) => !cards.has(file)),
    ]);
    if (stale.size === 0) return;
    const made = await compile('declare', [...stale]).catch((error) => unread([...stale], error));
    const present = new Set(files);
    cards = new Map([...[...cards].filter(([file]) => present.has(file)), ...made]);
    secrets = undefined;
    store.write('catalog', [...cards]);
  }

  function resolve(name: string, entry: string | Problem): Tool | Problem {
    if (typeof entry !== 'string') return entry;
    const card = cards.get(entry);
    if (!card) return { file: entry, line: 1, message: 'This file was removed a moment ago.' };
    if ('problem' in card) return card.problem;
    const tool = tools.get(card) ?? { name, file: entry, personal, ...card.declaration };
    tools.set(card, tool);
    return tool;
  }

  function keptUrl(tool: Tool): string | undefined {
    const made = bundles.get(tool);
    return made && isFresh(made) ? made.url : undefined;
  }

  async function bundle(tool: Tool): Promise<string> {
    const { name, file } = tool;
    let made = store.read<Bundle>(`code-${name}`);
    if (!made || made.file !== file || !isFresh(made)) {
      const built = await compile('bundle', file);
      if ('fault' in built) throw new CallError(built.code, built.fault);
      made = built;
      store.write(`code-${name}`, made);
    }
    const onCard = new Map(cards.get(file)?.stamps);
    const stamps = made.stamps.filter(([path, stamp]) => onCard.get(path) !== stamp);
    bundles.set(tool, { ...made, stamps });
    return made.url;
  }

  return {
    async list() {
      const { entries, files } = scan();
      await inTurn(() => declare(files));
      return new Map([...entries].map(([name, entry]) => [name, resolve(name, entry)]));
    },
    async find(name) {
      const entry = scan().entries.get(name);
      if (typeof entry === 'string' && !isFresh(cards.get(entry))) {
        await inTurn(() => declare([entry]));
      }
      return entry === undefined ? undefined : resolve(name, entry);
    },
    secretNames: () => (secrets ??= secretsOn([...cards.values()])),
    sources() {
      const { files, folders } = scan();
      const stamps = files.flatMap((file) => cards.get(file)?.stamps ?? []);
      return [...folders, ...stamps.map(([path]) => path)];
    },
    moduleUrl: async (tool) => keptUrl(tool) ?? inTurn(async () => keptUrl(tool) ?? bundle(tool)),
  };
}

function secretsOn(cards: Card[]): string[] {
  const variables = cards.flatMap((card) => ('problem' in card ? [] : card.declaration.variables));
  return [...new Set(variables.filter(({ secret }) => secret).map(({ name }) => name))];
}

/** Cards for files that the compiler died on. Their stamps never match, so it is tried again. */
function unread(files: string[], error: unknown): [string, Card][] {
  const message = messageOf(error);
  return files.map((file) => [
    file,
    { problem: { file, line: 1, message }, stamps: [[file, '?']] },
  ]);
}

function remembered(look: (path: string) => string): (path: string) => string {
  const known = new Map<string, string>();
  return (path) => {
    if (!known.has(path)) known.set(path, look(path));
    return known.get(path) ?? '';
  };
}

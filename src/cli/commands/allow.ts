import type { Command } from 'commander';
import { openCatalog } from '../../catalog/open.ts';
import { some } from '../../doctor/finding.ts';
import { allow, allowedIn } from '../../hosts/allow.ts';
import { connections } from '../../hosts/connections.ts';
import { projectRoot } from '../../hosts/scope.ts';
import { changesOf, commit, type Draft } from '../../hosts/settings/draft.ts';
import { didYouMean } from '../../tool/nearest.ts';
import { UserError } from '../../tool/problem.ts';
import { diffLines, printDryRun } from '../changes.ts';
import { requireTool, typedName } from '../find-tool.ts';
import { mark, print } from '../style.ts';

export function define(command: Command): void {
  command
    .summary('Let tools run unasked in this project')
    .description(
      "Write the connected hosts' rules, so that tools run unasked in this project. " +
        'Tools that were allowed before stay allowed.',
    )
    .argument('[tool...]', 'by default, the @readonly ones')
    .option('--undo', 'take the approval back, by default for every tool')
    .option('--dry-run', 'show the changes and write nothing')
    .action(allowAll);
}

async function allowAll(
  typed: string[],
  { undo, dryRun }: { undo?: boolean; dryRun?: boolean },
): Promise<void> {
  const root = projectRoot();
  const hosts = [...new Set(connections(root).map(({ host }) => host))];
  if (hosts.length === 0) {
    throw new UserError('No host is connected. Run dogu doctor to see why, or dogu connect HOST.');
  }
  const draft: Draft = new Map();
  const earlier = hosts.flatMap((host) => allowedIn(draft, host, root));
  const names = undo ? toUndo(typed, earlier) : await toAllow(typed);

  const lines = hosts.flatMap((host) => {
    const kept = allowedIn(draft, host, root).filter((name) => !names.includes(name));
    const byHand = allow(draft, host, root, undo ? kept : [...kept, ...names]);
    if (byHand) return undo ? [] : [`${mark.note} ${host.title}: ${byHand}`];
    const now = allowedIn(draft, host, root);
    const overruled = undo ? [] : names.filter((name) => !now.includes(name));
    return [
      `${mark.ok} ${host.title}: ${now.length > 0 ? `allowed ${some(now)}` : 'no tool is allowed'}`,
      ...(overruled.length > 0 ? [`  Your own rule stands for ${some(overruled)}.`] : []),
    ];
  });
  const changes = changesOf(draft);
  if (dryRun) return printDryRun(changes);
  commit(changes);
  print(
    ...diffLines(changes),
    ...lines,
    ...(undo ? [] : ['', 'To take it back: dogu allow --undo']),
  );
}

async function toAllow(typed: string[]): Promise<string[]> {
  const catalog = openCatalog();
  const named = await Promise.all(typed.map((name) => requireTool(catalog, name)));
  if (named.length > 0) return [...new Set(named.map(({ name }) => name))];
  const { offered } = await catalog.list();
  const readonly = offered.filter((tool) => tool.readonly).map(({ name }) => name);
  if (readonly.length > 0) return readonly;
  throw new UserError('No tool is marked @readonly. Name those to allow: dogu allow NAME');
}

function toUndo(typed: string[], allowed: string[]): string[] {
  const named = typed.map((name) => (allowed.includes(name) ? name : typedName(name)));
  const unknown = named.find((name) => !allowed.includes(name));
  if (unknown === undefined) return named.length > 0 ? named : allowed;
  throw new UserError(`No rule of dogu's allows "${unknown}".${didYouMean(unknown, allowed)}`);
}

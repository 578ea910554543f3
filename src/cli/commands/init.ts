import type { Command } from 'commander';
import { doguHome } from '../../catalog/project.ts';
import { trust } from '../../catalog/trust.ts';
import { connect, defaultRoute } from '../../hosts/connect.ts';
import { connections } from '../../hosts/connections.ts';
import { addStarters, hostsSeenIn, rootToInit } from '../../hosts/init.ts';
import { scopeOf, settingsFile } from '../../hosts/scope.ts';
import { changesOf, commit, type Draft } from '../../hosts/settings/draft.ts';
import { GEMINI } from '../../hosts/table.ts';
import { declaredVariables } from '../../hosts/variables.ts';
import { bold, mark, print, shortPath } from '../style.ts';

export function define(command: Command): void {
  command
    .summary('Make .dogu/ and connect Gemini CLI')
    .description(
      'Make .dogu/ and connect Gemini CLI. Commands that its settings already have are adopted. ' +
        'Where there are no tools yet, two examples are added. Safe to repeat.',
    )
    .option('--user', 'set up ~/.dogu, for personal tools in every project')
    .action(init);
}

async function init({ user }: { user?: boolean }): Promise<void> {
  const root = user ? undefined : rootToInit();
  const scope = scopeOf(root);
  const draft: Draft = new Map();
  const via = defaultRoute(draft, GEMINI, scope);
  const variables = via === 'mcp' ? await declaredVariables(scope) : [];
  const adopted = connect(draft, GEMINI, scope, { via, variables });
  const starters = addStarters(draft, scope);
  const changes = changesOf(draft);
  commit(changes, () => root !== undefined && trust(doguHome(), root));

  const folder = shortPath(scope.folder);
  const settings = settingsFile(GEMINI, scope);
  const edited = changes.some(({ file }) => file === settings);
  if (starters.length > 0) print(`${mark.ok} Added ${starters.join(' and ')} to ${folder}/tools`);
  if (adopted) print(`${mark.ok} Adopted your discovery and call commands: ${folder}/config.json`);
  print(
    `${mark.ok} Gemini CLI is ${edited ? '' : 'already '}connected in ${shortPath(settings)}`,
    '',
    `${bold('Next:')} ${GEMINI.next}`,
    ...(root === undefined ? [] : otherHosts(root)),
  );
}

function otherHosts(root: string): string[] {
  const connected = connections(root).map(({ host }) => host);
  const others = hostsSeenIn(root).filter((host) => !connected.includes(host));
  if (others.length === 0) return [];
  const titles = new Intl.ListFormat('en').format(others.map(({ title }) => title));
  return [
    `This project also uses ${titles}:`,
    `  dogu connect ${others.map(({ name }) => name).join(' ')}`,
  ];
}

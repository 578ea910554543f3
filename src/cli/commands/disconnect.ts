import type { Command } from 'commander';
import { findProject } from '../../catalog/project.ts';
import { adoptedIn } from '../../hosts/adopt.ts';
import { disconnect, sharing } from '../../hosts/connect.ts';
import { connections } from '../../hosts/connections.ts';
import { isHome } from '../../hosts/init.ts';
import { configOf, scopeOf, settingsFile } from '../../hosts/scope.ts';
import { changesOf, commit, type Draft } from '../../hosts/settings/draft.ts';
import { GEMINI, HOSTS, hostNamed } from '../../hosts/table.ts';
import { UserError } from '../../tool/problem.ts';
import { printDryRun } from '../changes.ts';
import { mark, print, shortPath } from '../style.ts';

export function define(command: Command): void {
  command
    .description("Put a host's settings back as they were")
    .argument('<host...>', HOSTS.map(({ name }) => name).join(', '))
    .option('--user', "edit your own settings, not the project's")
    .option('--dry-run', 'show the changes and write nothing')
    .action(disconnectAll);
}

function disconnectAll(names: string[], options: { user?: boolean; dryRun?: boolean }): void {
  const named = names.map(hostNamed);
  // Settings can outlast `.dogu/`, so the current folder will do for a project.
  const root = options.user ? undefined : findProject().root;
  if (root !== undefined && isHome(root)) {
    throw new UserError('The home folder is no project. For your own settings, add --user.');
  }
  const scope = scopeOf(root);
  const connected = connections(root);
  const draft: Draft = new Map();
  const lines: string[] = [];
  for (const host of new Set(named.flatMap((one) => sharing(one, scope)))) {
    const adopted = host === GEMINI && adoptedIn(configOf(draft, scope));
    disconnect(draft, host, scope);
    const file = shortPath(settingsFile(host, scope));
    const levels = connected.filter((one) => one.host === host).map((one) => one.scope.root);
    if (levels.includes(root)) lines.push(`${mark.ok} ${host.title} is disconnected in ${file}`);
    else if (named.includes(host)) lines.push(`${host.title} was not connected in ${file}`);
    if (adopted && !adoptedIn(configOf(draft, scope))) {
      lines.push(
        '  Your own discovery and call commands are back, and no longer run through dogu.',
      );
    }
    if (root !== undefined && levels.includes(undefined)) {
      lines.push(`  Your own settings still connect it: dogu disconnect ${host.name} --user`);
    }
  }
  if (options.dryRun) return printDryRun(changesOf(draft));
  commit(changesOf(draft));
  print(...lines);
}

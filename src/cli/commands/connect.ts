import { type Command, Option } from 'commander';
import { connect, defaultRoute, sharing } from '../../hosts/connect.ts';
import type { Route } from '../../hosts/connections.ts';
import { projectRoot, scopeOf, settingsFile } from '../../hosts/scope.ts';
import { changesOf, commit, type Draft } from '../../hosts/settings/draft.ts';
import { GEMINI, HOSTS, hostNamed } from '../../hosts/table.ts';
import { declaredVariables } from '../../hosts/variables.ts';
import { UsageError } from '../../tool/problem.ts';
import { printDryRun } from '../changes.ts';
import { bold, mark, print, shortPath } from '../style.ts';

interface Options {
  via?: Route;
  user?: boolean;
  dryRun?: boolean;
}

export function define(command: Command): void {
  command
    .description("Offer the tools to a host, by editing the host's settings")
    .argument('<host...>', HOSTS.map(({ name }) => name).join(', '))
    .addOption(new Option('--via <route>', 'for Gemini CLI').choices(['native', 'mcp']))
    .option('--user', "edit your own settings, not the project's")
    .option('--dry-run', 'show the changes and write nothing')
    .action(connectAll);
}

async function connectAll(names: string[], options: Options): Promise<void> {
  const hosts = [...new Set(names.map(hostNamed))];
  if (options.via === 'native') {
    const other = hosts.find((host) => host !== GEMINI);
    if (other) throw new UsageError(`${other.title} takes tools over MCP only. Leave out --via.`);
    if (process.platform === 'win32') throw new UsageError('On Windows, use --via mcp.');
  }
  const scope = scopeOf(options.user ? undefined : projectRoot());
  const draft: Draft = new Map();
  const lines: string[] = [];
  let variables: string[] | undefined;
  for (const host of hosts) {
    const via = options.via ?? defaultRoute(draft, host, scope);
    if (via === 'mcp') variables ??= await declaredVariables(scope);
    if (connect(draft, host, scope, { via, variables: variables ?? [] })) {
      const config = `${shortPath(scope.folder)}/config.json`;
      lines.push(`${mark.ok} Adopted your discovery and call commands: ${config}`);
    }
    const file = settingsFile(host, scope);
    const already = changesOf(draft).some((change) => change.file === file) ? '' : 'already ';
    const route = host === GEMINI && via === 'mcp' ? ' over MCP' : '';
    lines.push(`${mark.ok} ${host.title} is ${already}connected${route} in ${shortPath(file)}`);
    for (const other of sharing(host, scope).filter((reader) => !hosts.includes(reader))) {
      lines.push(`  ${other.title} reads this file too.`);
    }
  }
  if (options.dryRun) return printDryRun(changesOf(draft));
  commit(changesOf(draft));
  const steps = hosts.map(({ next }, at) => `${at === 0 ? bold('Next:') : '     '} ${next}`);
  print(...lines, '', ...steps);
}

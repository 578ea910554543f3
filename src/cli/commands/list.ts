import type { Command } from 'commander';
import { openCatalog } from '../../catalog/open.ts';
import type { Catalog, Listing } from '../../tool/catalog.ts';
import type { Problem } from '../../tool/problem.ts';
import type { Tool } from '../../tool/tool.ts';
import { requireTool } from '../find-tool.ts';
import { definitions, wrap } from '../layout.ts';
import { oneLine, plain } from '../plain.ts';
import { argumentsAndExamples, section, toolTable } from '../run/help.ts';
import { bold, dim, print, printAside, printJson, problemLine, shortPath } from '../style.ts';

export function define(command: Command): void {
  command
    .summary('Show the tools, or one tool in full')
    .description(
      'Show the tools of this project and your personal ones, and each file that has a problem. With a name, show that tool in full.',
    )
    .argument('[name]', 'the tool')
    .option('--json', 'print JSON')
    .action(async (name: string | undefined, { json }: { json?: boolean }) => {
      const catalog = openCatalog();
      if (name !== undefined) {
        const tool = await requireTool(catalog, name);
        return json ? printData([tool], []) : print(...describe(tool));
      }
      const listing = await catalog.list();
      return json ? printData(listing.tools, listing.problems) : printListing(listing, catalog);
    });
}

function printData(tools: Tool[], problems: Problem[]): void {
  printJson({
    tools: tools.map(({ name, description, inputSchema, file }) => ({
      name,
      description,
      inputSchema,
      file,
    })),
    problems: problems.map(({ file, line, message }) => ({ file, line, message })),
  });
}

function printListing({ tools, offered, problems }: Listing, { project }: Catalog): void {
  const told = new Set(offered.map(({ name }) => name));
  const note = ({ name, personal }: Tool): string => {
    const notes = [personal && 'personal', !told.has(name) && 'on demand'].filter(Boolean);
    return notes.length > 0 ? dim(`(${notes.join(', ')}) `) : '';
  };
  if (tools.length > 0) print(...toolTable(tools, note));
  if (problems.length > 0) {
    printAside(...(tools.length > 0 ? [''] : []), ...problems.map(problemLine));
  } else if (tools.length === 0) {
    const next = project.folder ? '`dogu new NAME` to add one' : '`dogu init` in your project';
    printAside(`No tools yet. Run ${next}.`);
  }
}

function describe(tool: Tool): string[] {
  const variables = tool.variables.map(({ name, secret, optional }) => {
    const notes = [secret && 'secret', optional && 'optional'].filter(Boolean);
    return notes.length > 0 ? `${name} (${notes.join(', ')})` : name;
  });
  const details = Object.entries({
    File: shortPath(tool.file),
    'Read-only': tool.readonly ? 'yes' : 'no',
    'Time-out': `${tool.timeout} s`,
    Variables: variables.join(', '),
    Programs: tool.requires.join(', '),
    'Exit codes': tool.exitCodes.length > 0 ? [0, ...tool.exitCodes].join(', ') : '',
  }).flatMap(([term, text]): [string, string][] => (text ? [[dim(term), oneLine(text)]] : []));
  return [
    bold(tool.name),
    ...wrap(plain(tool.description), '  '),
    ...argumentsAndExamples(tool, 'dogu run'),
    ...section('Details', definitions(details)),
  ];
}

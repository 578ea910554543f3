import { missingRequirements } from '../call/requirements.ts';
import { count } from '../cli/layout.ts';
import { staleSkills } from '../pack/stale.ts';
import type { Catalog } from '../tool/catalog.ts';
import { messageOf, type Problem } from '../tool/problem.ts';
import type { Tool } from '../tool/tool.ts';
import { type Finding, fault, note, ok, some } from './finding.ts';
import type { Site } from './site.ts';

/** Whether each tool can be declared, built and started, and is current in its skills. */
export async function checkTools({ catalog, listing }: Site): Promise<Finding[]> {
  const { tools, offered, problems } = listing;
  const [lacking, unbuilt, stale] = await Promise.all([
    requirements(tools, catalog),
    buildProblems(tools, catalog),
    staleSkills(catalog),
  ]);
  const faults = [
    ...problems.map((problem) => asFault('tool', problem)),
    ...unbuilt.map((problem) => asFault('build', problem)),
    ...stale.map((problem) => asFault('stale-skill', problem)),
    ...[...lacking].map(([line, names]) => fault('requirement', `${some(names)}: ${line}`)),
  ];
  if (tools.length === 0) {
    const expected = catalog.project.folder !== undefined && faults.length === 0;
    return expected ? [note('no-tools', 'There are no tools yet.', 'Run dogu new NAME.')] : faults;
  }
  const unready = new Set([...lacking.values()].flat());
  const ready = tools.filter(
    ({ name, file }) => !unready.has(name) && !unbuilt.some((problem) => problem.file === file),
  );
  const held = tools.length - offered.length;
  const summary = `${count(ready.length, 'tool')} ready${held > 0 ? `, ${held} not offered` : ''}`;
  return [...(ready.length > 0 ? [ok('tools', summary)] : []), ...faults];
}

/** By each thing that is missing, the tools that need it. */
async function requirements(tools: Tool[], catalog: Catalog): Promise<Map<string, string[]>> {
  const lacking = new Map<string, string[]>();
  for (const tool of tools) {
    for (const line of await missingRequirements(tool, catalog)) {
      lacking.set(line, [...(lacking.get(line) ?? []), tool.name]);
    }
  }
  return lacking;
}

async function buildProblems(tools: Tool[], catalog: Catalog): Promise<Problem[]> {
  const built = tools
    .filter(({ program }) => program.kind === 'node-function' || program.kind === 'node-script')
    .map((tool) =>
      catalog.moduleUrl(tool).then(
        () => [],
        (error: unknown) => [{ file: tool.file, line: 1, message: messageOf(error) }],
      ),
    );
  return (await Promise.all(built)).flat();
}

function asFault(check: string, { file, line, message }: Problem): Finding {
  return fault(check, message, undefined, { file, line });
}

import type { Command } from 'commander';
import { diagnose, type Section } from '../../doctor/diagnose.ts';
import { type Finding } from '../../doctor/finding.ts';
import { mendAll } from '../../doctor/mend.ts';
import { count, wrap } from '../layout.ts';
import { plain } from '../plain.ts';
import { bold, dim, mark, print, printJson, shortPath } from '../style.ts';

export function define(command: Command): void {
  command
    .summary('Check the tools and the hosts')
    .description(
      'Check the tools, and start discovery, a call and the MCP server as each host would. ' +
        'It runs no tool. Exits with 1 on a fault.',
    )
    .option('--fix', 'mend what is safe to mend')
    .option('--json', 'print the findings as JSON')
    .action(doctor);
}

async function doctor({ fix, json }: { fix?: boolean; json?: boolean }): Promise<void> {
  const { mended, sections } = fix ? await mendAll() : { mended: [], sections: await diagnose() };
  const findings = sections.flatMap((section) => section.findings);
  const faults = findings.filter(({ level }) => level === 'fault').length;
  if (faults > 0) process.exitCode = 1;
  if (json) {
    const all = sections.flatMap(({ title, findings: own }) =>
      own.map((finding) => ({ subject: title, ...finding, fixable: finding.mend !== undefined })),
    );
    return printJson({ ok: faults === 0, findings: all, mended });
  }
  const done = mended.map((finding): Finding => ({ ...finding, level: 'ok', fix: undefined }));
  const shown = done.length > 0 ? [{ title: 'Mended', findings: done }, ...sections] : sections;
  const mendable = findings.filter(({ mend }) => mend).length;
  const offer = mendable > 0 && !fix ? ` dogu doctor --fix mends ${mendable}.` : '';
  print(
    ...shown.flatMap(sectionLines),
    `${faults > 0 ? count(faults, 'fault') : 'No faults'}.${offer}`,
  );
}

function sectionLines({ title, findings }: Section): string[] {
  const margin = '    ';
  const lines = findings.flatMap(({ level, message, fix, file, line, column }) => {
    const place = file && plain([shortPath(file), line, column].filter(Boolean).join(':'));
    const [first = '', ...rest] = wrap((place ? `${bold(place)} ` : '') + plain(message), margin);
    return [
      `  ${mark[level]} ${first.trimStart()}`,
      ...rest,
      ...(fix ? wrap(`${dim('Fix:')} ${plain(fix)}`, margin) : []),
    ];
  });
  return [bold(title), ...lines, ''];
}

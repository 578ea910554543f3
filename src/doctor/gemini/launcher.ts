import { join } from 'node:path';
import { LAUNCHER, launcherText } from '../../gemini/launcher.ts';
import { isExecutable, writeLauncher } from '../../hosts/native.ts';
import { type Draft, read } from '../../hosts/settings/draft.ts';
import { type Finding, fault, note } from '../finding.ts';
import { projectTrust } from '../mcp-host.ts';
import { type Site, userFlag } from '../site.ts';
import type { HostCommand } from './keys.ts';

/** Whether the launcher can start. If it cannot, neither can Gemini CLI. */
export function checkLauncher({ isLauncher, scope }: HostCommand, site: Site): Finding[] {
  if (!isLauncher) return [];
  const file = join(scope.folder, LAUNCHER);
  const text = read(new Map(), file);
  const fix = `Run dogu init${userFlag(scope)}.`;
  const details = { file, mend: (draft: Draft) => writeLauncher(draft, scope) };
  const broken = (cause: string): Finding[] => [
    fault('launcher', `The launcher ${cause}, so Gemini CLI stops at its start.`, fix, details),
  ];
  if (process.platform === 'win32') {
    const instead = `Run dogu connect gemini --via mcp${userFlag(scope)}.`;
    return [fault('launcher', 'Windows cannot start the launcher.', instead, { file })];
  }
  if (text === undefined) return broken('is missing');
  if (text.includes('\r\n')) return broken('has CRLF line ends');
  if (!isExecutable(file)) return broken('has lost its execute bit');
  const current = text === launcherText(scope.root === undefined ? 'user' : 'project');
  return [
    ...(current
      ? []
      : [note('launcher', 'This version of dogu has another launcher.', fix, details)]),
    ...(scope.root === undefined ? projectTrust(site) : []),
  ];
}

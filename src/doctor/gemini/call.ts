import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Finding, fault, ok } from '../finding.ts';
import { userFlag } from '../site.ts';
import type { HostCommand } from './keys.ts';
import { checkProgram } from './program.ts';

/** No tool can have this name. */
const PROBE = '_doctor';

export function checkCall(command: HostCommand): Finding[] {
  return command.isLauncher ? probe(command) : inspect(command);
}

function probe({ text, cwd, file, scope }: HostCommand): Finding[] {
  const options = { cwd, input: '{}', encoding: 'utf8', timeout: 20_000 } as const;
  const { stdout, stderr, error } = spawnSync(text, [PROBE], options);
  if (!error && !stderr && stdout.includes('"unknown_tool"'))
    return [ok('call', 'A call reaches dogu')];
  if (!error && stdout.includes('"missing_requirement"')) {
    const where = scope.root === undefined ? '' : ', or install it in the project';
    const fix = `Put dogu and node on PATH${where}.`;
    return [fault('no-dogu', 'The launcher cannot find dogu, so no tool is offered.', fix)];
  }
  const said = error?.message ?? (stderr || stdout).trim().split('\n')[0];
  const fix = `Mend that, or run dogu init${userFlag(scope)}.`;
  return [
    fault('call', `A call through the launcher failed: ${said || 'no answer'}`, fix, { file }),
  ];
}

/** A hand-written command may run a tool whatever name it is given, so it is not started. */
function inspect(command: HostCommand): Finding[] {
  const { text, cwd, file, scope } = command;
  if (/\s/.test(text) && !existsSync(resolve(cwd, text))) {
    const message = `Every call fails: the call command "${text}" has arguments, and is taken for one program's path.`;
    const fix = `Name one executable file, or run dogu init${userFlag(scope)}.`;
    return [fault('call-arguments', message, fix, { file })];
  }
  const faults = checkProgram(text, command);
  return faults.length > 0 ? faults : [ok('call', 'The call command can be started')];
}

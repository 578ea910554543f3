import { execFile } from 'node:child_process';
import { readTextIfAny } from '../../tool/text.ts';

/** Whether a process is still there, and not merely waiting for its parent to notice its end. */
export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
  return !/\) Z [^)]*$/.test(readTextIfAny(`/proc/${pid}/stat`) ?? '');
}

/** The living processes, or none where there is no `ps`. */
export function listProcesses(): Promise<{ pid: number; group: number }[]> {
  return new Promise((done) => {
    execFile('ps', ['-A', '-o', 'pid=', '-o', 'pgid=', '-o', 'stat='], (_, table) => {
      const rows = [...table.matchAll(/(\d+) +(\d+) +[^Z\s]/g)];
      done(rows.map(([, pid, group]) => ({ pid: Number(pid), group: Number(group) })));
    });
  });
}

import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// It remembers the last line of each kind, and acts when its input ends: that is, when dogu is gone.
// The folder is moved first, so that nothing is added to it while it is emptied.
const SCRIPT = `while read -r kind value; do
  case $kind in groups) groups=$value ;; folder) folder=$value ;; esac
done
[ -z "$groups" ] || kill -s KILL -- $groups
[ -n "$folder" ] || exit
gone=\${folder%/*}/.\${folder##*/}
mv "$folder" "$gone"; rm -rf "$gone"; rmdir "\${folder%/*}"`;

const groups = new Set<number>();
let guard: Socket | undefined;

/** Sees to it that a process group ends with dogu, even if dogu is killed. Gives the undo. */
export function guardGroup(leader: number): () => void {
  const update = (): void => tell(`groups ${[...groups].map((id) => -id).join(' ')}`);
  groups.add(leader);
  update();
  return () => groups.delete(leader) && update();
}

/** Has a folder removed when dogu is gone, and its parent too if that is then empty. */
export function guardFolder(folder: string): void {
  tell(`folder ${folder}`);
}

/** Called before a tool starts, so that the tool is never unguarded while the guard starts. */
export function startGuard(): void {
  if (guard || process.platform === 'win32') return;
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'dogu-guard'], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const forget = (): void => {
    guard = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  guard = (child.stdin as Socket | null)?.on('error', forget).unref();
}

function tell(line: string): void {
  startGuard();
  guard?.write(`${line}\n`);
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import type { Workspace } from './workspace.ts';

// Node cannot open a pseudo-terminal, and Python can.
const PTY = `
import fcntl, os, pty, select, struct, sys, termios
pid, fd = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack('HHHH', 40, 80, 0, 0))
    os.execvp(sys.argv[1], sys.argv[1:])
try:
    while True:
        source = select.select([fd, 0], [], [])[0][0]
        data = os.read(source, 65536)
        if not data: break
        os.write(1 if source == fd else fd, data)
except OSError:
    pass
code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
sys.exit(code if code >= 0 else 128 - code)
`;

/** Runs a command on a terminal of 80 columns. A death by signal gives a code as in a shell. */
export function onTerminal(ws: Workspace, command: string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn('python3', ['-c', PTY, ...command], {
    cwd: ws.root,
    env: { ...ws.env, TERM: 'xterm', LANG: 'C.UTF-8', ...env },
  });
  onTestFinished(() => void child.kill());
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (raw += text));
  /** Without colours, and without lines that were drawn over. */
  const text = () => stripVTControlCharacters(raw.replaceAll('\r\n', '\n').replace(/.*\r/g, ''));
  return {
    type: (keys: string) => child.stdin.write(keys),
    shows: (words: string) => expect.poll(() => stripVTControlCharacters(raw)).toContain(words),
    done: once(child, 'close').then(([code]) => ({ code, raw, text: text() })),
  };
}

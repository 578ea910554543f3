import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { Project } from '../../tool/catalog.ts';
import { CallError } from '../../tool/outcome.ts';
import { statIfAny } from '../../tool/stamp.ts';
import type { Python, Tool } from '../../tool/tool.ts';
import type { Variables } from '../environment.ts';
import { which } from './which.ts';

/** A program, found on disk, with its words and its environment. */
export interface Command {
  words: string[];
  env: Variables;
}

const NODE_WORKER = [process.execPath, join(import.meta.dirname, 'worker.cjs')];
const PYTHON_WORKER = join(import.meta.dirname, 'worker.py');
const PYTHON_ENV = { PYTHONUTF8: '1', PYTHONIOENCODING: 'utf-8', PYTHONUNBUFFERED: '1' };
// Only `--script` honours the whole block, its package index included, but `uv run --script`
// could not start the worker in the file's place.
const THROUGH_UV = `"$0" sync --quiet --script "$1" && python=$("$0" python find --script "$1") || exit 125
PATH=\${python%/*}:$PATH exec "$python" "$2"`;

/** The start of a tool's command line: what runs it. Throws where that is not installed. */
export function interpreterFor(tool: Tool, env: Variables, project: Project): Command {
  const { program, file } = tool;
  const found = (words: string[]): Command => ({ words: locate(words, env, project.root), env });
  switch (program.kind) {
    case 'node-function':
    case 'node-script':
      return { words: NODE_WORKER, env };
    case 'python-function':
    case 'python-script': {
      const python = pythonFor(program.python, file, env, project);
      return { words: [...python.words, PYTHON_WORKER], env: { ...python.env, ...PYTHON_ENV } };
    }
    case 'script': {
      const [first, ...options] = program.interpreter;
      if (first === undefined) return found([file]);
      // A shebang's `/bin/bash` may lie elsewhere on this machine.
      return found([which(first, env, project.root) ?? basename(first), ...options]);
    }
    case 'command':
      return found([
        (program.template[0]?.[0] ?? []).filter((part) => typeof part === 'string').join(''),
      ]);
    case 'adopted':
      return found(program.words);
  }
}

function pythonFor(python: Python, file: string, env: Variables, project: Project): Command {
  if (python.from === 'shebang')
    return { words: locate(python.interpreter, env, project.root), env };
  if (python.from === 'uv') {
    const uv = which('uv', env, project.root);
    if (!uv)
      throw missing(
        `${basename(file)} has a PEP 723 block, which needs uv. Install uv and put it on PATH.`,
      );
    return { words: [...locate(['sh'], env, project.root), '-c', THROUGH_UV, uv, file], env };
  }
  const own = project.folder && join(project.root, '.venv');
  for (const prefix of [own, env.VIRTUAL_ENV, env.CONDA_PREFIX]) {
    const path = prefix && pythonIn(prefix, env);
    // The environment's own programs, such as pytest, come with it.
    if (path) return { words: [path], env: { ...env, PATH: dirname(path) + delimiter + env.PATH } };
  }
  const path = which('python3', env, project.root) ?? which('python', env, project.root);
  if (!path)
    throw missing('Python was not found. Install python3, or make a .venv in the project.');
  return { words: [path], env };
}

function pythonIn(prefix: string, env: Variables): string | undefined {
  if (process.platform !== 'win32') return which('bin/python', env, prefix);
  return which('Scripts/python', env, prefix) ?? which('./python', env, prefix);
}

function locate([program = '', ...rest]: string[], env: Variables, root: string): string[] {
  const path = which(program, env, root);
  if (!path) throw missing(programFault(program, root));
  return [path, ...rest];
}

export function programFault(program: string, root: string): string {
  if (!/[\\/]/.test(program))
    return `The program "${program}" was not found. Install it and put it on PATH.`;
  return statIfAny(resolve(root, program))
    ? `${program} is not executable. Run: chmod +x ${program}`
    : `The program ${program} does not exist. Correct its path.`;
}

function missing(message: string): CallError {
  return new CallError('missing_requirement', message);
}

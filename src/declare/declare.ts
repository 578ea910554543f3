import { basename, dirname, extname, relative } from 'node:path';
import { messageOf, type Problem } from '../tool/problem.ts';
import type { Declaration } from '../tool/tool.ts';
import { declareCommand } from './command.ts';
import { Fault } from './fault.ts';
import { isJavaScript, mayExportFunction, nodeScript, refuseIdleFunction } from './node-script.ts';
import { isPython } from './python/interpreter.ts';
import { declareScript, scriptProgram } from './script.ts';
import { readSidecar, sidecarOf } from './sidecar.ts';
import { readSource, type Source } from './source.ts';
import type { Session } from './typescript/session.ts';

export type Declared = {
  file: string;
  /** Every other path whose change, appearance or removal could change the answer. */
  sources: string[];
} & ({ declaration: Declaration } | { problem: Problem });

/** What each file says about itself, in the same order. Never throws, and runs no tool's code. */
export async function declareFiles(files: string[]): Promise<Declared[]> {
  let started: Session | undefined;
  const session = async (): Promise<Session> =>
    (started ??= (await import('./typescript/session.ts')).openSession(files.filter(isJavaScript)));
  const all: Declared[] = [];
  for (const file of files) {
    const sources = new Set([sidecarOf(file)]);
    const answer = await declareFile(file, sources, session).then(
      (declaration) => ({ declaration }),
      (error: unknown) => ({ problem: problemOf(file, error) }),
    );
    sources.delete(file);
    all.push({ file, sources: [...sources], ...answer });
  }
  started?.close();
  return all;
}

async function declareFile(
  file: string,
  sources: Set<string>,
  session: () => Promise<Session>,
): Promise<Declaration> {
  const source = readSource(file);
  const sidecar = await readSidecar(file);
  if (extname(file).toLowerCase() === '.tool') return declareCommand(source, sidecar);
  if (source.compiled && !sidecar) throw undeclaredProgram(source);
  if (isPython(source)) return (await import('./python/declare.ts')).declarePython(source, sidecar);
  if (!isJavaScript(file)) return declareScript(source, scriptProgram(source), sidecar);

  if (mayExportFunction(source.text)) {
    const declaration = (await session()).declareFunction(file, sources, sidecar);
    if (declaration) return declaration;
  }
  refuseIdleFunction(source);
  return declareScript(source, nodeScript(source), sidecar);
}

function undeclaredProgram({ file }: Source): Fault {
  const json = basename(sidecarOf(file));
  return new Fault(
    1,
    `This file is not text. If it is a program, declare it in ${json}, with "description" and "parameters". If it is no tool, start its name with _.`,
  );
}

function problemOf(file: string, error: unknown): Problem {
  if (!(error instanceof Fault)) {
    return { file, line: 1, message: `Cannot read this file: ${messageOf(error)}` };
  }
  if (error.file === undefined || error.file === file) {
    return { file, line: error.line, message: error.message };
  }
  // The problem stays the tool's own, so that a call of the tool finds it.
  return {
    file,
    line: 1,
    message: `${relative(dirname(file), error.file)}:${error.line}: ${error.message}`,
  };
}

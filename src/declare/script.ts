import { extname } from 'node:path';
import type { Declaration, Program } from '../tool/tool.ts';
import { Fault } from './fault.ts';
import { fileHeader } from './header/comments.ts';
import { type Described, declared, readHeader, refuseCommand } from './header/header.ts';
import { paramsSchema } from './header/params.ts';
import { shebang } from './shebang.ts';
import type { Source } from './source.ts';

const INTERPRETERS: Record<string, string[]> = {
  '.sh': ['sh'],
  '.bash': ['bash'],
  '.zsh': ['zsh'],
  '.fish': ['fish'],
  '.rb': ['ruby'],
  '.pl': ['perl'],
  '.php': ['php'],
  '.ps1': ['pwsh', '-NoProfile', '-NonInteractive', '-File'],
  '.lua': ['lua'],
  '.r': ['Rscript'],
  '.jl': ['julia'],
  '.exs': ['elixir'],
  '.go': ['go', 'run'],
  '.java': ['java'],
  '.jar': ['java', '-jar'],
  '.swift': ['swift'],
};

export function declareScript(source: Source, program: Program, sidecar?: Described): Declaration {
  if (sidecar) return { ...sidecar, program };
  const header = readHeader(fileHeader(source.text));
  refuseCommand(header);
  const fix =
    'Start the file with a comment that says what it does. If it is no tool, start its name with _.';
  return { ...declared(header, paramsSchema(header.params), fix), program };
}

/** The shebang, else the extension, picks the interpreter. */
export function scriptProgram({ file, text, compiled }: Source): Program {
  const interpreter = shebang(text) ?? INTERPRETERS[extname(file).toLowerCase()];
  if (interpreter || compiled) return { kind: 'script', interpreter: interpreter ?? [] };
  throw new Fault(
    1,
    'Nothing says how to run this file. Start it with a line such as #!/bin/sh. If it is no tool, start its name with _.',
  );
}

import { toolName } from '../../tool/name.ts';
import { nearest } from '../../tool/nearest.ts';
import type { Declaration } from '../../tool/tool.ts';
import { Fault } from '../fault.ts';
import { fileHeader } from '../header/comments.ts';
import { type Described, readHeader } from '../header/header.ts';
import { declareScript } from '../script.ts';
import type { Source } from '../source.ts';
import { pythonOf } from './interpreter.ts';
import { doesWork, readModule } from './module.ts';
import { outline, type Statement } from './outline.ts';

/** The top-level function that is named like the file, or else the file as a script. */
export async function declarePython(source: Source, sidecar?: Described): Promise<Declaration> {
  const name = toolName(source.file);
  const python = pythonOf(source.text);
  const statements = outline(source.text);
  const module = readModule(statements);
  const definition = module.functions.get(name);
  const outer = sidecar ? [] : fileHeader(source.text);
  const [param] = readHeader(outer).params;

  async function declareFunction(found: Statement): Promise<Declaration> {
    const { describeFunction, signatureOf } = await import('./function.ts');
    const described = sidecar ?? describeFunction(found, module, outer);
    const signature = signatureOf(found, module);
    return {
      ...described,
      program: { kind: 'python-function', function: name, signature, python },
    };
  }

  if (definition && !param && !sidecar) return declareFunction(definition);
  const [first] = module.functions.keys();
  const isCalled = (known: string): boolean =>
    statements
      .flatMap((top) => (/^(async|def|class)\b/.test(top.text) ? [] : [top, ...top.body]))
      .some(({ text }) => text.includes(`${known}(`));
  if (first === undefined || doesWork(statements) || [...module.functions.keys()].some(isCalled)) {
    return declareScript(source, { kind: 'python-script', python }, sidecar);
  }

  // Run as a script, a file that only defines functions would succeed and do nothing.
  if (definition && sidecar) return declareFunction(definition);
  if (definition && param) {
    throw new Fault(
      param.line,
      `@param in the header makes this file a script, but nothing calls ${name}. Describe the arguments in its docstring instead.`,
    );
  }
  const meant = nearest(name, module.functions.keys()) ?? first;
  throw new Fault(
    module.functions.get(meant)?.line ?? 1,
    `No function is named like the file. Rename ${meant} to ${name}. If the file is no tool, start its name with _.`,
  );
}

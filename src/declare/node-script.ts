import { basename } from 'node:path';
import { toolName } from '../tool/name.ts';
import type { Program } from '../tool/tool.ts';
import { Fault, lineAt } from './fault.ts';
import { shebang } from './shebang.ts';
import type { Source } from './source.ts';

export function nodeScript({ file, text }: Source): Program {
  const interpreter = shebang(text) ?? ['node'];
  const needsBuild = /\.([cm]?ts|[jt]sx)$/i.test(file) && basename(interpreter[0] ?? '') === 'node';
  return needsBuild ? { kind: 'node-script' } : { kind: 'script', interpreter };
}

export function isJavaScript(file: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/i.test(file);
}

/** Spares plain scripts the compiler, which has the last word on the others. */
export function mayExportFunction(text: string): boolean {
  return /\bexport\s+default\b|\bexport\s*(=|\{[^}]*\bdefault\b)|\bmodule\.exports\s*=/.test(text);
}

/** Run as a script, a file that only defines its function would succeed and do nothing. */
export function refuseIdleFunction({ file, text }: Source): void {
  const plain = (name: string): string => name.replaceAll('_', '').toLowerCase();
  const definition =
    /^(export\s+)?(?:(?:async\s+)?function\s+(\w+)|const\s+(\w+)\s*=\s*(?:async\s*)?(?:\(|function\b))/gm;
  for (const match of text.matchAll(definition)) {
    const name = match[2] ?? match[3] ?? '';
    if (!match[1] && plain(name) !== plain(toolName(file))) continue;
    if (text.split(new RegExp(`\\b${name}\\b`)).length > 2) return;
    throw new Fault(
      lineAt(text, match.index),
      `Nothing calls ${name}. To make it the tool, add: export default ${name};`,
    );
  }
}

import { CallError, type ErrorCode } from '../../tool/outcome.ts';
import type { Problem } from '../../tool/problem.ts';
import { type Stamps, takeStamps } from '../../tool/stamp.ts';
import type { Declaration } from '../../tool/tool.ts';

export type Card = { stamps: Stamps } & ({ declaration: Declaration } | { problem: Problem });
export type Bundle = { stamps: Stamps; file: string; url: string };
export type Reply = { value: unknown } | { error: string };
export type Jobs = typeof jobs;

export const jobs = {
  async declare(files: string[]): Promise<[string, Card][]> {
    const { declareFiles } = await import('../../declare/declare.ts');
    const readAt = Date.now();
    return (await declareFiles(files)).map(({ file, sources, ...found }) => [
      file,
      { ...found, stamps: takeStamps([file, ...sources], readAt) },
    ]);
  },

  async bundle(file: string): Promise<Bundle | { code: ErrorCode; fault: string }> {
    const { bundleTool } = await import('./bundle.ts');
    const readAt = Date.now();
    try {
      const { code, sources } = await bundleTool(file);
      // A data URL needs no file, so a read-only disk or a deleted cache cannot fail a call.
      const url = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`;
      // The code stays the same when a package that it imports changes, but the URL must not.
      return { file, url: `${url}#${readAt}`, stamps: takeStamps(sources, readAt) };
    } catch (error) {
      if (error instanceof CallError) return { code: error.code, fault: error.message };
      throw error;
    }
  },
};

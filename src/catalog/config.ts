import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Config, ConfigFile, Project } from '../tool/catalog.ts';
import type { Problem } from '../tool/problem.ts';
import { whileUnchanged } from '../tool/stamp.ts';
import { readTextIfAny } from '../tool/text.ts';

export interface LoadedFile {
  file: string;
  values: ConfigFile;
  problems: Problem[];
  /** The first problem by which `env` may be lost. */
  fault?: Problem;
}

/** The merged settings, and the files behind them: the project's first, then the user's. */
export type LoadedConfig = { config: Config; files: LoadedFile[] };

export function configReader({ root, folder, home }: Project): () => Promise<LoadedConfig> {
  const paths = (folder ? [folder, home] : [home]).map((place) => join(place, 'config.json'));
  return whileUnchanged(() => ({
    paths,
    value: Promise.all(paths.map(load)).then((files) => ({ config: merge(files, root), files })),
  }));
}

async function load(file: string): Promise<LoadedFile> {
  const text = readTextIfAny(file);
  if (!text?.trim()) return { file, values: {}, problems: [] };
  const { parseConfig } = await import('./config-file.ts');
  return parseConfig(file, text);
}

function merge(files: LoadedFile[], root: string): Config {
  const all = files.map(({ values }) => values);
  return {
    paths: all
      .flatMap(({ paths = [] }) => paths)
      .map((path) => resolve(root, path.replace(/^~(?=$|[\\/])/, homedir))),
    env: all.flatMap(({ env = [] }) => env),
    onDemand: all.flatMap(({ onDemand = [] }) => onDemand),
    runner: all.every(({ runner = true }) => runner),
    fault: files.find(({ fault }) => fault)?.fault,
  };
}

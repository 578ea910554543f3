import { join } from 'node:path';
import { isObject } from '../tool/schema.ts';
import { readTextIfAny } from '../tool/text.ts';
import type { Tool } from '../tool/tool.ts';

/** What a pack knows of itself. Its paths start at the pack's folder and use `/`. */
export interface Manifest {
  kind: 'skill' | 'extension';
  tools: PackedTool[];
  /** Further variables that every tool gets. */
  env: string[];
  /** What dogu put in SKILL.md, so that a repack can tell it from the author's words. */
  generated?: Generated;
  /** The files that are dogu's to replace, with the fingerprint that each was written with. */
  files: Record<string, string>;
}

export interface PackedTool extends Omit<Tool, 'personal'> {
  /** TypeScript and JavaScript: the module that runs. */
  module?: string;
  /** A command: the packed file that each of these words stands for. */
  words?: Record<string, string>;
}

export interface Generated {
  description: string;
  compatibility: string;
  /** A fingerprint of the text between the markers. */
  section: string;
}

// Gemini CLI lists a project's files in every request, but not those in a folder of this name.
export const PACKED = 'scripts/dist';
export const RUNTIME = `${PACKED}/dogu`;
export const SOURCE = `${PACKED}/source`;
export const BUILT = `${PACKED}/built`;
export const MANIFEST = `${RUNTIME}/pack.json`;

/** Nothing where the folder holds no pack, or its manifest is damaged. */
export function readManifest(folder: string): Manifest | undefined {
  try {
    const manifest = JSON.parse(readTextIfAny(join(folder, MANIFEST)) ?? '') as Manifest;
    return Array.isArray(manifest.tools) && isObject(manifest.files) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

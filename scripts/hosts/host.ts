import type { Api } from './model.ts';

/** A real agent, and how to run it headless against a scripted model. */
export interface Host {
  /** As `dogu connect` knows it. */
  name: string;
  /** The npm package, with the version that was last run. */
  package: string;
  api: Api;
  start(place: { modules: string; root: string; url: string }): Start;
}

export interface Start {
  words: [string, ...string[]];
  env: Record<string, string>;
  /** Written to the scratch home. They name the model, and never dogu's server. */
  files?: Record<string, string>;
}

export const PROMPT = 'Follow the script.';
export const KEY = 'scripted-model-key';
export const PLATFORM = `${process.platform}-${process.arch}`;

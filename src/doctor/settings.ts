import { settingsFile, settingsOf } from '../hosts/scope.ts';
import { changesOf, type Draft } from '../hosts/settings/draft.ts';
import { FileError } from '../hosts/settings/file-error.ts';
import { GEMINI, type Host } from '../hosts/table.ts';
import { readTextIfAny } from '../tool/text.ts';
import { type Finding, fault } from './finding.ts';
import { type Site, scopesOf } from './site.ts';

/** Whether the host can load its settings. Files that have nothing to do with dogu are left out. */
export function checkSettings(host: Host, site: Site): Finding[] {
  return scopesOf(site).flatMap((scope) => {
    const file = settingsFile(host, scope);
    if (host !== GEMINI && !readTextIfAny(file)?.includes('dogu')) return [];
    const mend = (draft: Draft): void => settingsOf(draft, host, scope).mend();
    const draft: Draft = new Map();
    try {
      settingsOf(draft, host, scope).get();
      mend(draft);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return [fault('settings', error.reason, undefined, { file, ...error.at })];
    }
    return changesOf(draft).map(({ before = '' }) => {
      const [cause, fix] = slipIn(before);
      return fault('settings', `${host.title} cannot load ${cause}.`, fix, { file, mend });
    });
  });
}

function slipIn(text: string): [cause: string, fix: string] {
  if (text.startsWith('\uFEFF')) return ['a byte-order mark', 'Save it as UTF-8 without one.'];
  if (!text.includes('{')) return ['an empty file', 'Write {} in it.'];
  return ['a trailing comma', 'Remove the comma before the } or ].'];
}

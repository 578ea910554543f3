import { join } from 'node:path';
import { isObject, type Json } from '../tool/schema.ts';
import type { Draft } from './settings/draft.ts';
import { openSettings, type Path, type Settings, type Syntax } from './settings/settings.ts';

/** A host's rules, in one project, for dogu's tools that run unasked. Others' rules stay. */
export interface Rules {
  read(draft: Draft, root: string, settings: Settings): string[];
  write(draft: Draft, root: string, settings: Settings, names: string[]): void;
}

/** Rules as `PREFIX + NAME` in a list, in the host's settings or in a file of their own. */
export function listRules(path: Path, prefix: string, own?: [string, Syntax]): Rules {
  const open = (draft: Draft, root: string, settings: Settings): Settings =>
    own ? openSettings(draft, join(root, own[0]), own[1]) : settings;
  const read: Rules['read'] = (...where) => namesIn(open(...where).list(...path), prefix);
  return {
    read,
    write(draft, root, settings, names) {
      const file = open(draft, root, settings);
      const gone = read(draft, root, settings).filter((name) => !names.includes(name));
      if (names.length > 0) file.mend();
      file.add(
        path,
        names.map((name) => prefix + name),
      );
      file.drop(
        path,
        gone.map((name) => prefix + name),
      );
    },
  };
}

/** Rules as keys `PREFIX + NAME` of an object, each with `value` at `below`. */
export function keyRules(path: Path, prefix: string, below: Path, value: string): Rules {
  const pathOf = (name: string): Path => [...path, prefix + name, ...below];
  const read: Rules['read'] = (_draft, _root, settings) => {
    const all = settings.get(...path);
    if (!isObject(all)) return [];
    const decision = (name: string): Json | undefined =>
      below.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), all[prefix + name]);
    return namesIn(Object.keys(all), prefix).filter((name) => decision(name) === value);
  };
  return {
    read,
    write(draft, root, settings, names) {
      const present = read(draft, root, settings);
      for (const name of names.filter((wanted) => !present.includes(wanted))) {
        // What the user has decided about this very tool stands.
        if (settings.get(...pathOf(name)) === undefined) settings.set(pathOf(name), value);
      }
      for (const name of present) if (!names.includes(name)) settings.remove(pathOf(name));
    },
  };
}

/** A wildcard is the user's own rule. */
export function namesIn(rules: Json[], prefix: string): string[] {
  return rules
    .filter((rule) => typeof rule === 'string')
    .filter((rule) => rule.startsWith(prefix))
    .map((rule) => rule.slice(prefix.length))
    .filter((name) => /^[\w.:-]+$/.test(name));
}

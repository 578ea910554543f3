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
  const plainRule = below.reduceRight<Json>((inner, key) => ({ [key]: inner }), value);
  const decisionIn = (rule: Json | undefined): Json | undefined =>
    below.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), rule);

  function rulesIn(settings: Settings): Map<string, Json | undefined> {
    const found = settings.get(...path);
    const all = isObject(found) ? found : {};
    return new Map(namesIn(Object.keys(all), prefix).map((name) => [name, all[prefix + name]]));
  }

  const read: Rules['read'] = (_draft, _root, settings) =>
    [...rulesIn(settings)].filter(([, rule]) => decisionIn(rule) === value).map(([name]) => name);

  const write: Rules['write'] = (draft, root, settings, names) => {
    const rules = rulesIn(settings);
    const gone = read(draft, root, settings).filter((name) => !names.includes(name));
    // What the user has decided about this very tool stands.
    const added = names.filter((name) => decisionIn(rules.get(name)) === undefined);
    // A rule that holds more than the decision is edited in place, and all the others at once.
    const holdsMore = (name: string): boolean =>
      JSON.stringify(rules.get(name) ?? plainRule) !== JSON.stringify(plainRule);
    const plainKeys = (some: string[]): string[] =>
      some.filter((name) => !holdsMore(name)).map((name) => prefix + name);
    for (const name of added.filter(holdsMore))
      settings.set([...path, prefix + name, ...below], value);
    for (const name of gone.filter(holdsMore)) settings.remove([...path, prefix + name, ...below]);
    settings.append(
      path,
      plainKeys(added).map((key) => [key, plainRule]),
    );
    settings.removeAll(path, plainKeys(gone));
  };
  return { read, write };
}

/** A wildcard is the user's own rule. */
export function namesIn(rules: Json[], prefix: string): string[] {
  return rules
    .filter((rule) => typeof rule === 'string')
    .filter((rule) => rule.startsWith(prefix))
    .map((rule) => rule.slice(prefix.length))
    .filter((name) => /^[\w.:-]+$/.test(name));
}

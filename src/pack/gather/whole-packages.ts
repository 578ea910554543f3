import { realpathSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { ancestors } from '../../declare/typescript/tsconfig.ts';
import { statIfAny } from '../../tool/stamp.ts';
import { filesBelow } from '../files.ts';
import { PACKED } from '../manifest.ts';
import { type Package, packageOf } from '../packages.ts';
import { isLitter, isPrivate } from '../private.ts';
import type { Cargo } from './cargo.ts';

/**
 * Copies packages as they are installed, with all that they depend on, for Node to load. Gives
 * those that a bare import finds from the tools, each with its folder in the pack.
 */
export function takeWholePackages(wanted: Package[], cargo: Cargo): Map<Package, string> {
  const placed = new Map<string, Package>();
  const slot = (parent: string, { name }: Package): string => `${parent}/node_modules/${name}`;
  const queue = wanted.map((one): [Package, string] => [one, PACKED]);

  for (const [one, from] of queue) {
    const steps = from.split('/node_modules/');
    const visible = steps
      .map((_, up) =>
        placed.get(slot(steps.slice(0, steps.length - up).join('/node_modules/'), one)),
      )
      .find(Boolean);
    // Of two versions that the tools import, the second stays in the bundle.
    if (visible === one || (visible && from === PACKED)) continue;
    if (one.native) {
      cargo.needs.npm.add(one.name);
      continue;
    }
    const place = slot(visible ? from : PACKED, one);
    placed.set(place, one);
    for (const below of filesBelow(one.folder, (path) => isUnneeded(path, cargo))) {
      cargo.take({ file: join(one.folder, below), place: posix.join(place, below) });
    }
    for (const name of one.dependencies) {
      const dependency = installed(name, one);
      if (dependency) queue.push([dependency, place]);
    }
  }
  const top = [...placed].filter(([place, one]) => place === slot(PACKED, one));
  return new Map(top.map(([place, one]) => [one, place]));
}

function installed(name: string, { folder }: Package): Package | undefined {
  const found = [folder, ...ancestors(folder)]
    .map((parent) => join(parent, 'node_modules', name, 'package.json'))
    .find((file) => statIfAny(file));
  return found ? packageOf(realpathSync.native(found)) : undefined;
}

function isUnneeded(path: string, { project }: Cargo): boolean {
  const forPeople = /^\.|\.(map|d\.[cm]?ts)$|^(readme|changelog|history)(\.md)?$/i;
  return forPeople.test(basename(path)) || isLitter(path) || isPrivate(path, project);
}

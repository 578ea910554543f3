import { isBuiltin } from 'node:module';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'rolldown';
import { ancestors } from '../../declare/typescript/tsconfig.ts';

/** In the order in which they are tried for an import that names none. */
export const EXTENSIONS = ['.ts', '.tsx', '.mts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

const INSTALLED = /[\\/]node_modules[\\/].*\.[cm]?js$|\.node$/;

/**
 * Leaves installed packages and native add-ons where they are, for Node to load. Notes what each
 * import depends on, and the ones that lead nowhere.
 */
export function importsPlugin(found: { sources: string[]; missing: string[] }): Plugin {
  return {
    name: 'dogu-imports',
    async resolveId(specifier, importer, { kind }) {
      if (!importer || isBuiltin(specifier) || specifier.startsWith('\0')) return null;
      const target = await this.resolve(specifier, importer, { kind });
      const relative = specifier.startsWith('.') || isAbsolute(specifier);
      const written = resolve(dirname(importer), specifier);
      if (!target) {
        // A `require` or `import()` may be a guarded try for something optional.
        if (kind === 'import-statement') found.missing.push(notFound(specifier, importer));
        found.sources.push(...(relative ? candidates(written) : installPlaces(importer)));
        return { id: specifier, external: true };
      }
      if (target.packageJsonPath) found.sources.push(target.packageJsonPath);
      found.sources.push(target.id);
      if (INSTALLED.test(target.id)) {
        if (!relative) found.sources.push(...installPlaces(importer));
        const id = kind === 'require-call' ? target.id : pathToFileURL(target.id).href;
        return { id, external: 'absolute' };
      }
      // A file that is added later may take the place of this one.
      const rivals = candidates(relative ? written : target.id.replace(/\.\w+$/, ''));
      const rank = rivals.indexOf(target.id);
      found.sources.push(...(rank < 0 ? rivals : rivals.slice(0, rank)));
      return target;
    },
  };
}

function candidates(written: string): string[] {
  const stem = written.replace(/\.[cm]?[jt]sx?$/, '');
  return [written, ...EXTENSIONS.map((extension) => stem + extension)];
}

/** Installing or upgrading any package changes one of these. */
function installPlaces(importer: string): string[] {
  return ancestors(importer).map((folder) => resolve(folder, 'node_modules'));
}

export function packageName(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export function notFound(specifier: string, importer: string): string {
  const fix = /^(@[\w-]|\w)/.test(specifier)
    ? `Install it: npm install ${packageName(specifier)}`
    : 'Correct the path.';
  return `${basename(importer)} imports "${specifier}", which was not found. ${fix}`;
}

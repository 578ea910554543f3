import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** By then a server's handshake or a call is under way, and V8 has compiled all that it needs. */
const SAVE_AFTER_MS = 1000;

/**
 * `require` for a large bundle, with V8's compiled code kept for the next start. That code runs
 * unchecked, so it lies only beside the bundle: whoever can write there could change dogu anyway.
 */
export function requireCompiled(file: string): unknown {
  const cache = `${file}.${process.versions.v8}-${process.arch}.cache`;
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData: readIfAny(cache) });

  if (script.cachedDataRejected !== false) {
    const timer = setTimeout(save, SAVE_AFTER_MS).unref();
    process.on('exit', save);
    function save(): void {
      clearTimeout(timer);
      process.off('exit', save);
      writeIfAllowed(cache, script.createCachedData());
    }
  }
  const exports = {};
  (script.runInThisContext() as (...args: unknown[]) => void)(
    exports,
    require,
    file,
    dirname(file),
  );
  return exports;
}

function readIfAny(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeIfAllowed(file: string, data: Buffer): void {
  const draft = `${file}.${process.pid}`;
  try {
    // V8 would crash on half a file, so it reaches the disk before it gets its name.
    writeFileSync(draft, data, { flag: 'wx', flush: true });
    renameSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOSPC') rmSync(draft, { force: true });
  }
}

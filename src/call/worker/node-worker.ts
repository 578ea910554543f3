// The process in which a TypeScript or JavaScript tool runs. See protocol.ts.
import { readSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { messageOf } from '../../tool/problem.ts';
import { awakeWhile } from './awake.ts';
import type { Header, Setup } from './protocol.ts';
import { mapStackTraces } from './stack.ts';
import { toJson } from './to-json.ts';

type Reply = [reply: Header['reply'], body: string];
type Blockable = { _handle?: { setBlocking?(on: boolean): void } };

const CHANNEL = 3;
const root = process.cwd();
const [setup, early] = readSetup();
let loaded: ((args: unknown) => unknown) | undefined;

// Bundled code asks these where it cannot ask `import.meta`.
Object.defineProperty(globalThis, 'dogu', { value: { isScript: !setup.function, resolver } });
// Otherwise printing is queued when the pipe is full, and arrives after the answer or never.
for (const stream of [process.stdout, process.stderr])
  (stream as Blockable)._handle?.setBlocking?.(true);

if (setup.url?.startsWith('data:')) mapStackTraces(setup.url);
if (setup.function) serve();
else runScript();

function readSetup(): [Setup, Buffer] {
  const parts: Buffer[] = [];
  while (!parts.at(-1)?.includes('\n')) {
    const buffer = Buffer.allocUnsafe(65_536);
    const size = readSync(CHANNEL, buffer);
    if (size === 0) process.exit(1);
    parts.push(buffer.subarray(0, size));
  }
  const data = Buffer.concat(parts);
  const end = data.indexOf('\n');
  return [JSON.parse(data.toString('utf8', 0, end)) as Setup, data.subarray(end + 1)];
}

function runScript(): void {
  process.argv[1] = setup.file;
  process.on('beforeExit', () => {
    // As Node does for a main module whose top-level await never ends.
    if (!finished) process.exitCode ??= 13;
  });
  let finished = false;
  import(setup.url ?? '').then(
    () => (finished = true),
    (error: unknown) => {
      writeFileSync(CHANNEL, frame(failure(error)));
      process.exit(1);
    },
  );
}

function serve(): void {
  const buffer = Buffer.allocUnsafe(65_536);
  const callback = (size: number): void => receive(buffer.subarray(0, size));
  // `onread` spares each call the cost of a stream.
  const channel = new Socket({ fd: CHANNEL, onread: { buffer, callback } } as object);
  const decoder = new StringDecoder();
  let input = '';
  const stayAwake = awakeWhile(() => input !== '');
  function receive(data: Buffer): void {
    input += decoder.write(data);
    if (data.at(-1) !== 0x0a) return stayAwake();
    void call(input).then((reply) => channel.write(frame(reply)));
    input = '';
  }
  channel.resume().on('close', () => process.exit());
  // An error thrown from a timer or an event ends the call as any other does.
  process.on('uncaughtException', (error) => channel.end(frame(failure(error), true)));
  receive(early);
}

async function call(input: string): Promise<Reply> {
  try {
    if (process.cwd() !== root) process.chdir(root);
    loaded ??= ((await import(setup.url ?? '')) as { default: () => unknown }).default;
    const value = await loaded(JSON.parse(input));
    if (value === undefined) return ['none', ''];
    return typeof value === 'string' ? ['text', value] : ['json', toJson(value)];
  } catch (error) {
    return failure(error);
  }
}

function frame([reply, body]: Reply, spent = !loaded): string {
  const header: Header = { reply, bytes: Buffer.byteLength(body), spent };
  return `${JSON.stringify(header)}\n${body}`;
}

function failure(error: unknown): Reply {
  const ours = (line: string): boolean =>
    /^\s+at /.test(line) && (line.includes(import.meta.filename) || line.includes('node:internal'));
  const tidy = (text: string): string =>
    text
      .replace(/data:text\/javascript;base64,[\w+/=#]+/g, setup.file)
      .replace(/file:\/\/\/[^\s)]+/g, (url) => decodeURI(url).slice('file://'.length));
  const trace = tidy(inspect(error))
    .split('\n')
    .filter((line) => !ours(line));
  process.stderr.write(`${trace.join('\n')}\n`);
  if (!(error instanceof Error)) return ['tool_failed', trace.join('\n')];
  const message = tidy(messageOf(error)) || error.name;
  if (!('code' in error) || !String(error.code).endsWith('MODULE_NOT_FOUND'))
    return ['tool_failed', message];
  return [
    'missing_requirement',
    `${message.split('\n')[0]}. Install it with npm, or correct the path.`,
  ];
}

/** Resolves a specifier as the file at `base` would. */
function resolver(base: string): (specifier: unknown) => string {
  return (specifier) => {
    const text = String(specifier);
    if (isBuiltin(text) || /^\w{2,}:/.test(text)) return text;
    if (/^[./]/.test(text)) return new URL(text, base).href;
    return pathToFileURL(createRequire(base).resolve(text)).href;
  };
}

// `npm run test:hosts [-- HOST…]`: real agents call tools through the settings that `dogu connect`
// writes. Only the model is scripted.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { Host } from './host.ts';
import { type Call, startModel } from './model.ts';
import { opencode } from './opencode.ts';
import { install, PNG, scratchProject, writeFiles } from './scratch.ts';

const HOSTS = [claude, codex, opencode];
const LIMIT_MS = 120_000;
const SECRET = { SHOP_TOKEN: 'twenty-characters-xx' };

const FILES = {
  '.dogu/tools/greet.ts': `/**
 * Greets.
 * @readonly
 */
export default ({ name }: { name: string }) => ({ hello: name });`,
  '.dogu/tools/repeat.sh': `# Prints its argument.
# @param {string} json
# @readonly
printf %s "$ARG_JSON"`,
  '.dogu/tools/measure.sh': `# Measures a secret.
# @secret SHOP_TOKEN
# @readonly
echo "length \${#SHOP_TOKEN}"`,
  'chart.png': PNG,
};

const repeat = (json: string): Call => ({ tool: 'repeat', input: { json } });

/** Each call, and the text that the model must be shown for it. */
const CASES: Record<string, [Call, string]> = {
  object: [{ tool: 'greet', input: { name: '길동' } }, '{"hello":"길동"}'],
  list: [repeat('[1,2]'), '[1,2]'],
  'long number': [repeat('{"id":12345678901234567891,"v":1.10}'), '12345678901234567891,"v":1.10'],
  'long number in a list': [repeat('[12345678901234567891]'), '[12345678901234567891]'],
  secret: [{ tool: 'measure', input: {} }, 'length 20'],
  failure: [{ tool: 'greet', input: { nmae: 'x' } }, 'invalid_arguments'],
  attachment: [repeat('{"attachments":["chart.png"]}'), '{"attachments":["chart.png"]}'],
};

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !HOSTS.some((host) => host.name === name));
if (unknown) throw new Error(`Choose from ${HOSTS.map(({ name }) => name).join(', ')}.`);
for (const host of HOSTS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  const faults = await check(host);
  console.log(`${faults.length > 0 ? '✗' : '✓'} ${host.package}`);
  for (const fault of faults) console.log(`  ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

async function check(host: Host): Promise<string[]> {
  const modules = install(host.package);
  const project = scratchProject(FILES);
  const { root } = project;
  const model = await startModel(
    host.api,
    Object.values(CASES).map(([call]) => call),
  );
  try {
    execFileSync('dogu', ['connect', host.name], { cwd: root, env: project.env });
    const {
      words: [program, ...args],
      env,
      files = {},
    } = host.start({ modules, root, url: model.url });
    writeFiles(project.home, files);
    // Whatever else a host tries to reach ends at the model, which refuses it.
    const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' };
    const child = spawn(program, args, {
      cwd: root,
      env: { ...project.env, ...proxy, ...SECRET, ...env, PWD: root },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: LIMIT_MS,
    });
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);

    const faults = Object.entries(CASES).flatMap(([name, [, expected]], at) => {
      const shown = textIn(model.seen.results[at]);
      return shown.includes(expected) ? [] : [`${name}: the model got ${shown || 'nothing'}`];
    });
    // A host may encode the image anew, so only its signature is looked for.
    if (!JSON.stringify(model.seen).includes(PNG.toString('base64', 0, 6))) {
      faults.push('attachment: the model got no image');
    }
    if (faults.length === 0 && child.exitCode === 0) return [];
    return [...faults, `It ended with ${child.exitCode ?? child.signalCode}:\n${stdout}${stderr}`];
  } finally {
    model.close();
    project.remove();
  }
}

function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  return Object.values(value ?? {})
    .map(textIn)
    .join(' ');
}

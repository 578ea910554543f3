import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Turn } from '../src/gemini/scripted/model.ts';
import { offlineSettings } from '../src/gemini/scripted/offline.ts';
import { runSession } from '../src/gemini/scripted/session.ts';
import { heading, median, versus } from './measure.ts';
import { doguProject, GREETED, recipeProject } from './projects.ts';
import { env, repository, write } from './scratch.ts';

const CALLS = 15;

/** From the model's call to the request that holds the answer, in the real Gemini CLI. */
export async function benchRealHost(): Promise<void> {
  heading('Through the real Gemini CLI');
  write(env.HOME, { '.gemini/settings.json': offlineSettings() });
  const lanes = [
    await doguProject({}, { starters: true }),
    await doguProject({}, { starters: true, runner: false }),
    recipeProject(),
  ].map((root) => ({ root, times: [] as number[] }));
  for (let round = 0; round < 3; round += 1) {
    for (const { root, times } of lanes) times.push(...(await session(root)));
  }
  const [warm = 0, fresh = 0, recipe = 0] = lanes.map(({ times }) => median(times));
  versus("From the model's call to its answer", warm, 'recipe', recipe);
  versus('The same, no runner', fresh, 'recipe', recipe);
}

async function session(cwd: string): Promise<number[]> {
  const moments: number[] = [];
  const turn: Turn = () => {
    moments.push(performance.now());
    // The CLI takes the same call twice over for a loop.
    return { name: 'discovered_tool_say_hello', args: { name: `길동 ${moments.length}` } };
  };
  const { responses } = await runSession(Array<Turn>(CALLS).fill(turn), {
    bin: join(repository, 'node_modules/.bin/gemini'),
    args: ['--yolo'],
    cwd,
    env: { ...env, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  });
  assert.equal(responses.filter(({ output }) => output?.includes(GREETED)).length, CALLS);
  return moments.slice(1).map((moment, at) => moment - (moments[at] ?? 0));
}

import { expect, onTestFinished, test, vi } from 'vitest';
import { awakeWhile } from '../../src/call/worker/awake.ts';

test('waits in vain are tried ever more seldom, until one pays again', async () => {
  let now = 0;
  const uptime = vi.spyOn(process, 'uptime').mockImplementation(() => now);
  onTestFinished(() => uptime.mockRestore());
  let answered = false;
  let looked = false;
  const stayAwake = awakeWhile(() => {
    looked = true;
    return !answered;
  });
  const turn = () => new Promise(setImmediate);

  /** Which of so many waits were spent awake. */
  async function awakeIn(waits, quick) {
    const awake = [];
    for (let wait = 0; wait < waits; wait++) {
      [looked, answered] = [false, quick];
      stayAwake();
      await turn();
      if (looked) awake.push(wait);
      now += 1;
      await turn();
    }
    return awake;
  }
  expect(await awakeIn(3, true)).toEqual([0, 1, 2]);
  expect(await awakeIn(1020, false)).toEqual([0, 2, 6, 14, 30, 62, 126, 254, 510, 766]);
  expect(await awakeIn(5, true)).toEqual([2, 3, 4]);
  expect(await awakeIn(3, false)).toEqual([0, 2]);
});

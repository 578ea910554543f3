import { expect, onTestFinished, test, vi } from 'vitest';
import { throttleProgress } from '../../src/mcp/progress.ts';

test('a flood gives its first lines, then its latest, and nothing after the end', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent = [];
  const { report, stop } = throttleProgress(({ progress, message }) =>
    sent.push(progress + message),
  );
  for (let line = 0; line < 1000; line++) report('a');
  vi.runAllTimers();
  expect(sent).toEqual(['1a', '2a', '3a', '4a', '5a', '1000a']);

  for (let line = 0; line < 1000; line++) report('b');
  stop();
  vi.runAllTimers();
  expect(sent.slice(6)).toEqual(['1001b', '1002b', '1003b', '1004b', '1005b']);
});

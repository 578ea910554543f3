import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCapture } from '../../src/call/result/capture.ts';
import { createMask } from '../../src/call/result/mask.ts';
import { saveOutput } from '../../src/call/result/saved-output.ts';
import { errorResult, textResult } from '../../src/call/result/shape.ts';
import { resultLine } from '../../src/gemini/wire.ts';
import { workspace } from '../support/workspace.ts';

const unit = fc.constantFrom('a', '길', '😀', '"', '\\', '\n', '\u0001', 'é');
const text = fc
  .tuple(fc.string({ unit, maxLength: 12 }), fc.constantFrom(1, 900, 2700, 5000, 40_000))
  .map(([piece, times]) => piece.repeat(times));

function capture(whole: string, step: number, secrets: string[] = []) {
  let passed = '';
  const stream = createCapture(createMask(secrets), { onText: (part) => (passed += part) });
  const bytes = Buffer.from(whole);
  for (let at = 0; at < bytes.length; at += step) stream.write(bytes.subarray(at, at + step));
  return { ...stream.end(), passed };
}

test('text fits a result: whole, or as its true start and end', () => {
  fc.assert(
    fc.property(text, text, (out, err) => {
      const json = textResult(
        capture(out, 65_521),
        { stderr: capture(err, 4099) },
        () => undefined,
      );
      expect(Buffer.byteLength(json)).toBeLessThan(32 * 1024);
      const { output, head = '', tail = '' } = JSON.parse(json);
      expect(output === out || (head !== '' && out.startsWith(head) && out.endsWith(tail))).toBe(
        true,
      );
      expect(head.isWellFormed() && tail.isWellFormed()).toBe(true);
      if (Buffer.byteLength(JSON.stringify(out)) < 32_000) expect(output).toBeDefined();
    }),
    { numRuns: 60 },
  );
});

test('an error fits a result, and keeps the last words of each stream', () => {
  fc.assert(
    fc.property(text, text, text, (message, out, err) => {
      const streams = { stdout: capture(`${out}OUT`, 9973), stderr: capture(`${err}ERR`, 9973) };
      const json = errorResult({ code: 'tool_failed', message, ...streams });
      expect(Buffer.byteLength(json)).toBeLessThan(32 * 1024);
      const { stdout, stderr } = JSON.parse(json).error;
      expect([stdout.slice(-3), stderr.slice(-3), stdout.isWellFormed()]).toEqual([
        'OUT',
        'ERR',
        true,
      ]);
    }),
    { numRuns: 60 },
  );
});

test('secrets and colour codes go, however the stream is split', () => {
  const secret = 's3"크릿/😀-value';
  const spelling = fc.constantFrom(
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    secret.replace('-', '\x1b[1m-'),
  );
  const gaps = fc.array(fc.tuple(fc.nat(20_000), spelling), { maxLength: 8 });
  fc.assert(
    fc.property(gaps, fc.integer({ min: 3, max: 70_000 }), (parts, step) => {
      const whole = parts.map(([gap, spelt]) => `${'😀'.repeat(gap)}\x1b[31m${spelt}`).join('');
      const expected = parts.map(([gap]) => `${'😀'.repeat(gap)}***`).join('');
      expect(capture(whole, step, [secret]).passed === expected).toBe(true);
    }),
    { numRuns: 60 },
  );
});

test('each line of a long secret is masked', () => {
  const key = `-----BEGIN KEY-----\n${'Ab/+'.repeat(2000)}\n-----END KEY-----`;
  expect(capture(`${key} ${JSON.stringify(key)}`, 7, [key]).head.replace(/\*+/g, '*')).toBe(
    '*\n*\n* "*\\n*\\n*"',
  );
});

test('saved output is bounded', () => {
  const { root, path } = workspace();
  const cache = path('.dogu/cache');
  for (let count = 0; count < 210; count += 1) saveOutput({ root, cache }, 'tool')?.close();
  expect(readdirSync(`${cache}/output`)).toHaveLength(200);
});

test('where a write can be split, a result is ASCII', () => {
  const value = { text: '길😀'.repeat(500) };
  const line = resultLine(JSON.stringify(value), 'darwin');
  expect(line).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(line)).toEqual(value);
});

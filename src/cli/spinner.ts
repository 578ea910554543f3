import { cyan, dim } from './colour.ts';
import { clip, duration, lineWidth } from './layout.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

/** A last line that shows the time pass. It leaves stdin, signals and the cursor alone. */
export function startSpinner(label: string): Spinner {
  const began = performance.now();
  const elapsed = (): number => performance.now() - began;
  let drawn = false;

  function erase(): void {
    if (drawn) process.stderr.write('\r\x1b[K');
    drawn = false;
  }

  function draw(): void {
    const frame = FRAMES.charAt((elapsed() / FRAME_MS) % FRAMES.length);
    const line = clip(`${cyan(frame)} ${label} ${dim(duration(elapsed()))}`, lineWidth() - 1);
    process.stderr.write(`\r${line}\x1b[K`);
    drawn = true;
  }

  const live = process.stdout.isTTY && process.stderr.isTTY && process.env.TERM !== 'dumb';
  const timer = live ? setInterval(draw, FRAME_MS).unref() : undefined;
  return {
    erase,
    stop() {
      clearInterval(timer);
      erase();
      return elapsed();
    },
  };
}

export interface Spinner {
  /** Makes room for other output. The next frame is drawn below that. */
  erase(): void;
  /** Gives the milliseconds since the start. */
  stop(): number;
}

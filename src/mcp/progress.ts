export interface Step {
  /** How many lines there have been. */
  progress: number;
  message: string;
}

const WINDOW_MS = 250;
const STEPS_IN_WINDOW = 5;

/** Passes a few lines on at once. Of a flood, it passes on the latest from time to time. */
export function throttleProgress(send: (step: Step) => void): {
  report: (line: string) => void;
  stop(): void;
} {
  let lines = 0;
  let sent = 0;
  let held: Step | undefined;
  let window: NodeJS.Timeout | undefined;

  function offer(step: Step): void {
    window ??= setTimeout(reopen, WINDOW_MS);
    held = sent < STEPS_IN_WINDOW ? undefined : step;
    if (held) return;
    sent += 1;
    send(step);
  }

  function reopen(): void {
    window = undefined;
    sent = 0;
    if (held) offer(held);
  }

  return {
    report: (message) => offer({ progress: ++lines, message }),
    stop: () => clearTimeout(window),
  };
}

import { styleText } from 'node:util';

const colourful = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

function painter(format: Parameters<typeof styleText>[0]): (text: string) => string {
  return (text) => (colourful ? styleText(format, text, { validateStream: false }) : text);
}

export const bold = painter('bold');
export const dim = painter('dim');
export const red = painter('red');
export const green = painter('green');
export const yellow = painter('yellow');
export const cyan = painter('cyan');

export const mark = { ok: green('✓'), fault: red('✗'), note: yellow('!') };

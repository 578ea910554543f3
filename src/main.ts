#!/usr/bin/env node
import { main as gemini } from './gemini/main.ts';

// Hosts wait for these entry points, so they load without the command-line framework.
const words = process.argv.slice(2);
const line = words.join(' ');

if (words[0] === 'gemini') {
  void gemini(words.slice(1));
} else if (line === 'serve' || line === 'serve --user') {
  void import('./mcp/start.ts').then(({ start }) => start(words[1] === '--user'));
} else {
  void import('./cli/main.ts').then(({ main }) => main(words));
}

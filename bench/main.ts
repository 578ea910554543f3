// `npm run bench [SECTION…]`. docs/performance.md gives the method.
import { cpus, totalmem } from 'node:os';
import { benchCommands } from './commands.ts';
import { benchGemini } from './gemini.ts';
import { benchMcp } from './mcp.ts';
import { benchPayloads } from './payloads.ts';
import { benchRealHost } from './real-host.ts';
import { python, removeScratch } from './scratch.ts';

const SECTIONS: Record<string, () => Promise<void>> = {
  gemini: benchGemini,
  host: benchRealHost,
  mcp: benchMcp,
  payloads: benchPayloads,
  commands: benchCommands,
};

const asked = process.argv.slice(2);
const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${memory}, Node ${process.version}, ${python}`,
);
try {
  for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
    const section = SECTIONS[name];
    if (!section) throw new Error(`Sections: ${Object.keys(SECTIONS).join(', ')}.`);
    await section();
  }
} finally {
  removeScratch();
}

// An extension's MCP server. It is built once with dogu, and each extension gets a copy.
import { join } from 'node:path';
import { createCaller } from '../../call/caller.ts';
import { serveOverStdio } from '../../mcp/stdio.ts';
import { packCatalog } from './catalog.ts';
import { extensionProject } from './project.ts';

// Gemini CLI passes a variable that the manifest names even where it is not set: empty, or as the
// reference itself. That would count as a value, and hide the one in `.env`.
for (const [name, value] of Object.entries(process.env)) {
  if (value === '' || value === `\${${name}}`) delete process.env[name];
}

const catalog = packCatalog(join(import.meta.dirname, '../../..'), extensionProject());
void serveOverStdio(catalog, createCaller(catalog, 'extension'));

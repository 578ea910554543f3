// An extension's MCP server. It is built once with dogu, and each extension gets a copy.
import { join } from 'node:path';
import { createCaller } from '../../call/caller.ts';
import { serveOverStdio } from '../../mcp/stdio.ts';
import { packCatalog } from './catalog.ts';
import { extensionProject } from './project.ts';

const catalog = packCatalog(join(import.meta.dirname, '../../..'), extensionProject());
void serveOverStdio(catalog, createCaller(catalog, 'extension'));

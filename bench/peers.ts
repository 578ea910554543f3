import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './scratch.ts';

/** Outside the project's own dependencies, and kept for the next run. */
const FOLDER = join(repository, 'node_modules/.cache/dogu/peers');
const PACKAGES = ['@modelcontextprotocol/server@2.6.0', 'fastmcp@4.20.16', 'zod@4'];

/** Installs the other MCP servers, and gives the command of each. */
export function installPeers(): { sdk: string[]; npm: string[]; python?: string[] } {
  cpSync(join(import.meta.dirname, 'peers'), FOLDER, { recursive: true });
  if (!existsSync(join(FOLDER, 'node_modules/fastmcp'))) {
    execFileSync('npm', ['install', '--prefix', FOLDER, '--ignore-scripts', ...PACKAGES]);
  }
  const conda = join(FOLDER, 'conda');
  const python = process.env.FASTMCP_PYTHON ?? join(conda, 'bin/python');
  if (!existsSync(python)) {
    spawnSync('micromamba', ['create', '-y', '-p', conda, '-c', 'conda-forge', 'fastmcp']);
  }
  return {
    sdk: [process.execPath, join(FOLDER, 'sdk.mjs')],
    npm: [process.execPath, join(FOLDER, 'npm-fastmcp.mjs')],
    python: existsSync(python) ? [python, join(FOLDER, 'python_fastmcp.py')] : undefined,
  };
}

import type { Tool as McpTool } from '@modelcontextprotocol/server';
import type { Catalog } from '../tool/catalog.ts';
import { offeredSchema } from '../tool/offer.ts';
import { type Stamps, takeStamps, unchanged } from '../tool/stamp.ts';
import type { Tool } from '../tool/tool.ts';

export interface ToolList {
  /** The offered tools as they are on disk now. One page, since Gemini CLI reads no second. */
  read(): Promise<McpTool[]>;
  close(): void;
}

const LEAST_PAUSE_MS = 500;
/** Keeps an idle server's share of a core the same, however many files there are. */
const PAUSE_MS_PER_FILE = 2;

/**
 * Calls `onChange` when the list is no longer what it was. It looks at the times of the files that
 * the list was made from: unlike file events, that works on every mount, and for a path whose
 * folder does not exist yet.
 */
export function watchToolList(catalog: Catalog, onChange: () => void): ToolList {
  let last: { json: string; stamps: Stamps; missing: Set<string>; settled: boolean } | undefined;
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  async function read(): Promise<McpTool[]> {
    const readAt = Date.now();
    const tools = (await catalog.list()).offered.map(describe);
    // The answer goes out first.
    if (catalog.sources) setImmediate(remember, tools, readAt);
    return tools;
  }

  function remember(tools: McpTool[], readAt: number): void {
    const before = last;
    const stamps = takeStamps(catalog.sources?.() ?? [], readAt);
    const missing = stamps.flatMap(([path, stamp]) => (stamp ? [] : [path]));
    // Nothing shows whether a path that is newly missing went before the list was made, or after.
    const settled = missing.every((path) => before?.missing.has(path));
    last = { json: JSON.stringify(tools), stamps, missing: new Set(missing), settled };
    if (before && before.json !== last.json && !closed) onChange();
  }

  async function look(): Promise<void> {
    // A failure here is met again, and reported, by the next request for the list.
    if (!last?.settled || !unchanged(last.stamps)) await read().catch(() => {});
    if (!closed) lookLater();
  }

  function lookLater(): void {
    const pause = Math.max(LEAST_PAUSE_MS, (last?.stamps.length ?? 0) * PAUSE_MS_PER_FILE);
    timer = setTimeout(() => void look(), pause).unref();
  }

  if (catalog.sources) lookLater();
  return {
    read,
    close() {
      closed = true;
      clearTimeout(timer);
    },
  };
}

function describe({ name, description, inputSchema, readonly }: Tool): McpTool {
  return {
    name,
    description,
    inputSchema: offeredSchema(inputSchema) as McpTool['inputSchema'],
    annotations: { readOnlyHint: readonly },
  };
}

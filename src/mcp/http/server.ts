import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Caller } from '../../call/caller.ts';
import type { Catalog } from '../../tool/catalog.ts';
import { MESSAGE_BYTES } from '../limits.ts';
import { createService } from '../service.ts';
import { createDoor, type Refusal } from './door.ts';

export interface HttpOptions {
  address: string;
  port: number;
  token: string;
  /** What clients may call this server besides `localhost`, each as a URL's host name. */
  names: string[];
}

export interface HttpServer {
  port: number;
  /** Takes no more requests, gives those under way `graceMs` to finish, and closes the caller. */
  close(graceMs: number): Promise<void>;
}

const MOST_REQUESTS = 64;
/** Longer than the 60 s of common load balancers, which must be the ones to hang up. */
const KEEP_ALIVE_MS = 75_000;

const BUSY: Refusal = {
  status: 503,
  message: `This server takes ${MOST_REQUESTS} requests at a time. Try again shortly.`,
  headers: { 'retry-after': '1' },
};

/** Streamable HTTP with no sessions: any replica can answer any request. */
export async function serveOverHttp(
  catalog: Catalog,
  caller: Caller,
  { address, port, token, names }: HttpOptions,
): Promise<HttpServer> {
  const bounds = { maxRequestBodySize: MESSAGE_BYTES };
  const service = createService(catalog, caller, () => handler.notify.toolsChanged());
  // Without a session, the 2025 revisions have no stream on which to tell of a change.
  const handler = createMcpHandler(({ era }) => service.createServer(era === 'modern'), bounds);
  const answer = toNodeHandler(handler, bounds);
  const door = createDoor(token, names);
  const underWay = new Set<Promise<void>>();

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const refusal = door(request) ?? (underWay.size >= MOST_REQUESTS ? BUSY : undefined);
    if (refusal) return refuse(response, refusal);
    const done: Promise<void> = answer(request, response)
      .catch(() => void response.destroy())
      .finally(() => underWay.delete(done));
    // A subscription stays open for good, and the SDK has its own bound on those.
    if (request.headers['mcp-method'] !== 'subscriptions/listen') underWay.add(done);
  });
  await once(server.listen(port, address), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    async close(graceMs) {
      server.close();
      await Promise.race([Promise.all(underWay), sleep(graceMs, undefined, { ref: false })]);
      await handler.close();
      await service.close();
      server.closeAllConnections();
    },
  };
}

function refuse(response: ServerResponse, { status, message, headers }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32_000, message } }));
}

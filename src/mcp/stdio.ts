import type { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Caller } from '../call/caller.ts';
import type { Catalog } from '../tool/catalog.ts';
import { directCalls } from './direct-calls.ts';
import { lineTransport } from './line-transport.ts';
import { createService } from './service.ts';
import { withSmallHeap } from './small-heap.ts';
import { stopSignal } from './stop-signal.ts';

/** How long requests that came just before the end of stdin, as from a pipe, have to finish. */
const LAST_ANSWERS_MS = 1000;

/**
 * Serves both protocol revisions on stdin and stdout until the host leaves, then closes `caller`.
 * It writes nothing to stderr: Gemini CLI never reads it, so a write could block for ever.
 */
export async function serveOverStdio(catalog: Catalog, caller: Caller): Promise<void> {
  const { stdin, stdout } = process;
  let server: Server | undefined;
  const service = createService(catalog, withSmallHeap(caller), () => {
    server?.sendToolListChanged().catch(() => {});
  });
  const wire = lineTransport(stdin, stdout);
  let direct: ReturnType<typeof directCalls> | undefined;
  const connection = serveStdio(
    ({ era }) => {
      if (era === 'legacy') direct = directCalls(service, wire);
      return (server = service.createServer(true));
    },
    { transport: wire },
  );
  const toSdk = wire.onmessage;
  wire.onmessage = (message) => direct?.(message) || toSdk?.(message);

  const hostLeft = new Promise<void>((left) => {
    stdout.on('error', () => left());
    stdin.on('error', () => left());
    stdin.on('end', () => {
      setTimeout(left, LAST_ANSWERS_MS).unref();
      // The SDK hands on requests and answers in microtasks, which are done by the next turn.
      setImmediate(() => void service.answered().then(() => setImmediate(left)));
    });
  });
  await Promise.race([hostLeft, stopSignal()]);
  await connection.close();
  await service.close();
}

import { type CallToolResult, type JSONRPCRequest, Server } from '@modelcontextprotocol/server';
import { version } from '../../package.json' with { type: 'json' };
import type { Caller } from '../call/caller.ts';
import { createTally } from '../call/tally.ts';
import type { Catalog } from '../tool/catalog.ts';
import { answerCall, type Exchange } from './call.ts';
import { watchToolList } from './tool-list.ts';

/** A catalog's tools in MCP's terms, whatever carries the messages. */
export interface Service {
  /** The SDK takes one server for each stdio connection, and one for each HTTP request. */
  createServer(canNotify: boolean): Server;
  call: (request: JSONRPCRequest, exchange: Exchange) => Promise<CallToolResult>;
  /** Resolves when every request has its answer. */
  answered(): Promise<void>;
  /** Ends the watching, the calls and the workers. */
  close(): Promise<void>;
}

export function createService(catalog: Catalog, caller: Caller, onChange: () => void): Service {
  const list = watchToolList(catalog, onChange);
  const { track, settled } = createTally();
  const call: Service['call'] = (request, exchange) => track(answerCall(caller, request, exchange));

  function createServer(canNotify: boolean): Server {
    const capabilities = { tools: { listChanged: canNotify && catalog.sources !== undefined } };
    const server = new Server({ name: 'dogu', version }, { capabilities });
    server.setRequestHandler('tools/list', async () => ({ tools: await track(list.read()) }));
    // A handler gets arguments that the SDK has checked and copied. Middleware gets them as they
    // came, so a bad call has the same answer as on every other route.
    server.use('tools/call', (request, { mcpReq }) => call(request, mcpReq));
    return server;
  }

  return {
    createServer,
    call,
    answered: settled,
    close() {
      list.close();
      return caller.close();
    },
  };
}

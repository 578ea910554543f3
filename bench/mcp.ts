import assert from 'node:assert/strict';
import { type Connection, overStdio, residentMb, SERVE } from './clients.ts';
import { type Go, heading, race, row, settle, versus } from './measure.ts';
import { installPeers } from './peers.ts';
import { doguProject, GREETED, GREETERS } from './projects.ts';

const megabytes = (size: number): string => `${Math.round(size)} MB`;

/** Every server over stdio, with the SDK's client. */
export async function benchMcp(): Promise<void> {
  const peers = installPeers();
  const root = await doguProject({ 'function.py': GREETERS.py('function') }, { starters: true });
  heading('MCP', ['Work', 'dogu', 'Alternative', 'Its figure', 'Ratio']);

  const open: Connection[] = [];
  async function start(command: string[]): Promise<Connection> {
    const connection = await overStdio(root, command);
    open.push(connection);
    assert((await connection.list()) > 0);
    return connection;
  }
  async function closeAll(): Promise<void> {
    await Promise.all(open.splice(0).map((connection) => connection.close()));
    await settle();
  }

  const ready = await race(
    { dogu: () => start(SERVE), sdk: () => start(peers.sdk) },
    { rounds: 20, before: closeAll },
  );
  versus('From start to the tool list', ready.dogu, 'a hello server on the SDK', ready.sdk);

  const [dogu, sdk, npm] = [await start(SERVE), await start(peers.sdk), await start(peers.npm)];
  const memory = async (when: string): Promise<void> => {
    await settle();
    versus(
      `Memory ${when}`,
      residentMb(dogu.pid),
      'the SDK server',
      residentMb(sdk.pid),
      megabytes,
    );
  };
  const greet =
    (server: Connection, name = 'say_hello'): Go =>
    () =>
      server.call(name, { name: '길동' }, GREETED);
  await memory('before any call');
  const calls = await race(
    { dogu: greet(dogu), sdk: greet(sdk), npm: greet(npm) },
    { rounds: 19, burst: 500, before: settle },
  );
  versus('A warm TypeScript call', calls.dogu, 'npm fastmcp', calls.npm);
  versus('The same', calls.dogu, 'the SDK server, in its own process', calls.sdk);
  await memory('after 10,000 calls');
  await race({ dogu: greet(dogu), sdk: greet(sdk) }, { rounds: 1, burst: 10_000 });
  await memory('after 30,000 calls');

  if (peers.python) {
    const python = await race(
      { dogu: greet(dogu, 'function'), peer: greet(await start(peers.python)) },
      { rounds: 10, burst: 200 },
    );
    versus('A warm Python call', python.dogu, 'FastMCP', python.peer);
  } else {
    row(
      'A warm Python call',
      '',
      'FastMCP',
      'not run: install micromamba, or set FASTMCP_PYTHON',
      '',
    );
  }
  await closeAll();
}

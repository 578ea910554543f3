import { FastMCP } from 'fastmcp';
import { z } from 'zod';

const server = new FastMCP({ name: 'hello', version: '1.0.0' });
server.addTool({
  name: 'say_hello',
  description: 'Greet a person.',
  parameters: z.object({ name: z.string() }),
  execute: async ({ name }) =>
    JSON.stringify({ message: `Hello, ${name}! Welcome to Gemini CLI Tools.` }),
});
await server.start({ transportType: 'stdio' });

import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'hello', version: '1.0.0' });
  const tool = { description: 'Greet a person.', inputSchema: z.object({ name: z.string() }) };
  server.registerTool('say_hello', tool, ({ name }) => {
    const text = JSON.stringify({ message: `Hello, ${name}! Welcome to Gemini CLI Tools.` });
    return { content: [{ type: 'text', text }] };
  });
  return server;
});

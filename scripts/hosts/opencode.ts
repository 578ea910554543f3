import { join } from 'node:path';
import { type Host, KEY, PLATFORM, PROMPT } from './host.ts';
import type { Api, Event } from './model.ts';

interface Request {
  tools?: { function: { name: string } }[];
  messages: { role: string; content: unknown }[];
}

const chatApi: Api<Request> = {
  path: '/v1/chat/completions',
  offered: ({ tools = [] }) => tools.map((tool) => tool.function),
  results: ({ messages }) =>
    messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
  call: (id, { name }, input) =>
    completion('tool_calls', {
      tool_calls: [
        { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } },
      ],
    }),
  say: (content) => completion('stop', { content }),
};

export const opencode: Host = {
  name: 'opencode',
  package: 'opencode-ai@1.19.5',
  api: chatApi,
  start: ({ modules, url }) => ({
    words: [join(modules, `opencode-${PLATFORM}/bin/opencode`), 'run', PROMPT],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      // It would install its plugin package.
      npm_config_offline: 'true',
    },
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'scripted/model',
        share: 'disabled',
        enabled_providers: ['scripted'],
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { model: { modalities: { input: ['text', 'image'], output: ['text'] } } },
          },
        },
      }),
    },
  }),
};

function completion(reason: string, delta: object): Event[] {
  return [
    { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: reason }] },
  ];
}

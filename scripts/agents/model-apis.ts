import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** One answer of the model: words, which end the turn, or a tool call. */
export type Reply = string | { readonly tool: string; readonly input: object | string };

export interface Message {
  readonly role: string;
  readonly content: string | readonly { readonly type?: string; readonly text?: string }[];
}

interface Item {
  readonly type?: string;
  readonly role?: string;
  readonly content?: Message['content'];
  readonly tools?: readonly unknown[];
  readonly parts?: Message['content'];
}

/** The fields of a request that any of the APIs has. */
export interface ModelRequest {
  readonly model: string;
  readonly tools?: readonly unknown[];
  readonly messages?: readonly Message[];
  readonly input?: readonly Item[];
  readonly contents?: readonly Item[];
}

type Event = { readonly type?: string; readonly [field: string]: unknown };

/** The streaming half of one maker's API. */
export interface ModelApi {
  readonly path: RegExp;
  keyOf(headers: IncomingHttpHeaders): unknown;
  messagesOf(request: ModelRequest): readonly Message[];
  eventsOf(reply: Reply, model: string): Event[];
}

const newId = (): string => randomUUID().replaceAll('-', '');
const usage = { input_tokens: 1, output_tokens: 1 };

const anthropicMessages: ModelApi = {
  path: /^\/v1\/messages$/,
  keyOf: (headers) => headers['x-api-key'],
  messagesOf: ({ messages = [] }) => messages,
  eventsOf(reply, model) {
    const id = newId();
    const [block, delta, stopReason] =
      typeof reply === 'string'
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: reply }, 'end_turn']
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
            'tool_use',
          ];
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: stopReason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ];
  },
};

const openAiResponses: ModelApi = {
  path: /^\/v1\/responses$/,
  keyOf: ({ authorization }) => authorization?.replace(/^Bearer /, ''),
  messagesOf: ({ input = [] }) =>
    input.map(({ type, role = 'tool', content = '' }) => ({
      role: type === 'custom_tool_call' ? 'assistant' : role,
      content,
    })),
  eventsOf(reply) {
    const id = newId();
    const item =
      typeof reply === 'string'
        ? { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: reply }] }
        : { type: 'custom_tool_call', call_id: `call_${id}`, name: reply.tool, input: reply.input };
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage: { ...usage, total_tokens: 2 } } },
    ];
  },
};

const geminiContent: ModelApi = {
  path: /^\/v1beta\/models\/.+:streamGenerateContent$/,
  keyOf: (headers) => headers['x-goog-api-key'],
  messagesOf: ({ contents = [] }) =>
    contents.map(({ role, parts = [] }) => ({ role: role === 'model' ? 'assistant' : 'user', content: parts })),
  eventsOf(reply) {
    const part =
      typeof reply === 'string' ? { text: reply } : { functionCall: { name: reply.tool, args: reply.input } };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export const modelApis: readonly ModelApi[] = [anthropicMessages, openAiResponses, geminiContent];

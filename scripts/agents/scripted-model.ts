import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { json } from 'node:stream/consumers';

/** One answer of the model: words, which end the turn, or a tool call. */
export type Reply = string | { readonly tool: string; readonly input: object };

/** For each prompt, the model's answers in order. No prompt may contain another. */
export type Script = Readonly<Record<string, readonly Reply[]>>;

export interface Message {
  readonly role: string;
  readonly content: string | readonly { readonly type: string; readonly text?: string }[];
}

export interface ScriptedModel {
  readonly baseUrl: string;
  readonly apiKey: string;
  /** The messages of each request that has arrived, oldest first. */
  readonly conversations: readonly (readonly Message[])[];
  close(): Promise<void>;
}

interface MessagesRequest {
  readonly model: string;
  readonly messages: readonly Message[];
  readonly tools?: readonly unknown[];
}

const apiKey = 'dummy-key-for-the-scripted-model';

const textOf = ({ content }: Message): string =>
  typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n');

/** The conversation alone decides the reply, so any number of agents can share one model. */
function nextReply(script: Script, messages: readonly Message[]): Reply | undefined {
  let answered = 0;
  for (const message of messages.toReversed()) {
    if (message.role === 'assistant') answered++;
    if (message.role !== 'user') continue;
    const prompt = Object.keys(script).find((candidate) => textOf(message).includes(candidate));
    if (prompt !== undefined) return script[prompt]?.[answered];
  }
  return undefined;
}

function stream(response: ServerResponse, model: string, reply: Reply): void {
  const send = (type: string, fields: object = {}): void =>
    void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const id = randomUUID().replaceAll('-', '');
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta, stopReason] =
    typeof reply === 'string'
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: reply }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          'tool_use',
        ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
  });
  send('content_block_start', { index: 0, content_block: block });
  send('content_block_delta', { index: 0, delta });
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason: stopReason, stop_sequence: null }, usage });
  send('message_stop');
  response.end();
}

/** Agents do not retry a 400, so a mistake in a script fails at once. */
function refuse(response: ServerResponse, message: string): void {
  response.writeHead(400, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

export interface Listening {
  /** An address on loopback. */
  readonly host?: string;
  /** Serves HTTPS. */
  readonly tls?: { readonly key: string; readonly cert: string };
}

/** Serves the streaming half of Anthropic's Messages API on loopback, and answers from a script. */
export async function startScriptedModel(
  script: Script,
  { host = '127.0.0.1', tls }: Listening = {},
): Promise<ScriptedModel> {
  const conversations: (readonly Message[])[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'HEAD') return void response.end();
    if (request.url?.split('?')[0] !== '/v1/messages') throw new Error(`Nothing is served at ${request.url}.`);
    if (request.headers['x-api-key'] !== apiKey) throw new Error('The request lacks the dummy key.');
    const { model, messages, tools = [] } = (await json(request)) as MessagesRequest;
    // A request without tools is an agent's housekeeping, such as naming the conversation.
    if (tools.length === 0) return stream(response, model, 'Scripted');
    conversations.push(messages);
    const reply = nextReply(script, messages);
    if (reply === undefined) throw new Error(`The script has no reply to ${JSON.stringify(messages.at(-1))}.`);
    stream(response, model, reply);
  }

  const serve = (request: IncomingMessage, response: ServerResponse): void => {
    answer(request, response).catch((error: Error) => refuse(response, error.message));
  };
  const server = tls ? createSecureServer(tls, serve) : createServer(serve);
  await once(server.listen(0, host), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The scripted model has no port.');
  return {
    baseUrl: `${tls ? 'https' : 'http'}://${host}:${address.port}`,
    apiKey,
    conversations,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

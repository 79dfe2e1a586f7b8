import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { type Message, type ModelRequest, modelApis, type Reply } from './model-apis.ts';

/** For each prompt, the model's answers in order. No prompt may contain another. */
export type Script = Readonly<Record<string, readonly Reply[]>>;

export interface ScriptedModel {
  readonly baseUrl: string;
  readonly apiKey: string;
  /** The messages of each request that has arrived, oldest first. */
  readonly conversations: readonly (readonly Message[])[];
  /** Each whole request, as JSON. */
  readonly bodies: readonly string[];
  close(): Promise<void>;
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

function stream(response: ServerResponse, events: readonly { readonly type?: string }[]): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  }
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

/** Serves the APIs of Anthropic, OpenAI and Google on loopback, and answers from a script. */
export async function startScriptedModel(
  script: Script,
  { host = '127.0.0.1', tls }: Listening = {},
): Promise<ScriptedModel> {
  const conversations: (readonly Message[])[] = [];
  const bodies: string[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'HEAD') return void response.end();
    const api = modelApis.find(({ path }) => path.test(request.url?.split('?')[0] ?? ''));
    if (!api) throw new Error(`Nothing is served at ${request.url}.`);
    if (api.keyOf(request.headers) !== apiKey) throw new Error('The request lacks the dummy key.');
    const body = (await json(request)) as ModelRequest;
    bodies.push(JSON.stringify(body));
    // A request without tools is an agent's housekeeping, such as naming the conversation.
    if (![body, ...(body.input ?? [])].some(({ tools }) => tools?.length))
      return stream(response, api.eventsOf('Scripted', body.model));
    const messages = api.messagesOf(body);
    conversations.push(messages);
    const reply = nextReply(script, messages);
    if (reply === undefined) throw new Error(`The script has no reply to ${JSON.stringify(messages.at(-1))}.`);
    stream(response, api.eventsOf(reply, body.model));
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
    bodies,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

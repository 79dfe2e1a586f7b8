import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Fallible, standardSchema, type Tool, unchecked } from '../../core/kit.ts';
import manifest from '../../package.json' with { type: 'json' };

export interface Service {
  readonly instructions: string;
  readonly tools: readonly Omit<Tool, 'execute'>[];
  readonly call: (name: string, input: unknown, signal: AbortSignal) => Fallible<string>;
  /** Gets faults of the protocol, such as a line that is not JSON. */
  readonly onError: (error: Error) => void;
}

/** Well inside any client's time limit. */
const progressMs = 1000;

/** Tells a client that has asked for progress how many seconds a call has taken. Gives the way to stop. */
function reportProgress({ mcpReq }: ServerContext, onError: Service['onError']): () => void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  let progress = 0;
  const timer = setInterval(() => {
    progress += progressMs / 1000;
    if (mcpReq.signal.aborted) return;
    mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress } }).catch(onError);
  }, progressMs);
  return () => clearInterval(timer);
}

function toServer({ instructions, tools, call, onError }: Service): McpServer {
  const capabilities = { tools: { listChanged: false } };
  const server = new McpServer({ name: 'sandbay', version: manifest.version }, { instructions, capabilities });
  for (const tool of tools) {
    const { name, description, readOnly, destructive = !readOnly } = tool;
    const annotations = { readOnlyHint: readOnly, destructiveHint: destructive, openWorldHint: !readOnly };
    server.registerTool(
      name,
      { description, inputSchema: standardSchema(tool, unchecked), annotations },
      async (input, context) => {
        const stopReporting = reportProgress(context, onError);
        const result = await call(name, input, context.mcpReq.signal);
        stopReporting();
        return result.isOk()
          ? { content: [{ type: 'text', text: result.value }] }
          : { content: [{ type: 'text', text: result.error.message }], isError: true };
      },
    );
  }
  return server;
}

/** Speaks MCP on stdin and stdout, until the client leaves or the signal fires. */
export async function serve(service: Service, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const transport = new (class extends StdioServerTransport {
    readonly closed = Promise.withResolvers<void>();
    // `serveStdio` takes `onclose` for itself.
    override close(): Promise<void> {
      this.closed.resolve();
      return super.close();
    }
  })();
  const connection = serveStdio(() => toServer(service), { transport, onerror: service.onError });
  signal.addEventListener('abort', () => void connection.close());
  await transport.closed.promise;
}

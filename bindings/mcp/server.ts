import { McpServer } from '@modelcontextprotocol/server';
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

function toServer({ instructions, tools, call }: Service): McpServer {
  const capabilities = { tools: { listChanged: false } };
  const server = new McpServer({ name: 'sandbay', version: manifest.version }, { instructions, capabilities });
  for (const tool of tools) {
    const { name, description, readOnly, destructive = !readOnly } = tool;
    const annotations = { readOnlyHint: readOnly, destructiveHint: destructive, openWorldHint: !readOnly };
    server.registerTool(
      name,
      { description, inputSchema: standardSchema(tool, unchecked), annotations },
      (input, context) =>
        call(name, input, context.mcpReq.signal).match(
          (text) => ({ content: [{ type: 'text', text }] }),
          ({ message }) => ({ content: [{ type: 'text', text: message }], isError: true }),
        ),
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

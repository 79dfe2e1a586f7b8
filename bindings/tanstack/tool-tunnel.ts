import {
  getSandbox,
  nodeHttpBridgeProvisioner,
  provideToolBridgeProvisioner,
  type SandboxHandle,
  type ToolBridgeProvisioner,
  type withSandbox,
} from '@tanstack/ai-sandbox';
import { sandboxOf } from './adapt.ts';
import { settle } from './runtime.ts';

// From `@tanstack/ai`, which this package does not depend on.
type ChatMiddleware = Pick<ReturnType<typeof withSandbox>, 'name' | 'setup'>;

const throughTunnel = (handle: () => SandboxHandle): ToolBridgeProvisioner => ({
  async provision(tools, options) {
    const sandbox = sandboxOf(handle());
    const bridge = await nodeHttpBridgeProvisioner.provision(tools, options);
    if (sandbox === undefined) return bridge;
    try {
      const url = new URL(bridge.url);
      const tunnel = await settle(sandbox.reverseTunnel({ port: Number(url.port), signal: options.signal }));
      url.port = String(tunnel.port);
      const close = async (): Promise<void> => {
        // This fails only if the sandbox has gone, and the tunnel with it.
        await tunnel.close();
        await bridge.close();
      };
      return { ...bridge, url: url.href, close };
    } catch (error) {
      await bridge.close();
      throw error;
    }
  },
});

/** Middleware for `chat()` that makes the app's tools reachable from inside a Sandbay sandbox, wherever it runs. */
export const withToolTunnel = (): ChatMiddleware => ({
  name: 'sandbay-tool-tunnel',
  // The sandbox is looked up late, so this can stand before or after `withSandbox`.
  setup: (context) =>
    provideToolBridgeProvisioner(
      context,
      throughTunnel(() => getSandbox(context)),
    ),
});

import { createHash } from 'node:crypto';
import type { Case } from '../case.ts';
import { equal, fails, has, must, promptly } from '../support/assert.ts';
import { clientEnv, serveHere } from '../support/servers.ts';
import { MiB, noise } from '../support/streams.ts';

const when = { reverseTunnels: true };
const tools = ['node'] as const;

export const tunnels: readonly Case[] = [
  {
    id: 'tunnel.bytes',
    rule: 'A command reaches the caller’s server, with exact bytes both ways, past a half-close.',
    checks: ['Sandbox.reverseTunnel'],
    when,
    tools,
    async run(t) {
      const bytes = noise(2 * MiB);
      const port = await serveHere(t.defer, (socket) => socket.pipe(socket));
      const greeter = await serveHere(t.defer, (socket) => socket.resume().end(bytes));
      const [echo, source] = [
        await must(t.sandbox.reverseTunnel({ port })),
        await must(t.sandbox.reverseTunnel({ port: greeter })),
      ];
      await t.sh('node -e "$CLIENT" < /dev/null > file', clientEnv(source.port));
      const sum = await t.sh('node -e "$CLIENT" < file | { sha256sum || shasum -a 256; }', clientEnv(echo.port));
      equal('The hash of the echo', sum.slice(0, 64), createHash('sha256').update(bytes).digest('hex'));
    },
  },
  {
    id: 'tunnel.close',
    rule: 'Closing a tunnel ends its connections and its listener, and can be repeated.',
    checks: ['Tunnel.close'],
    uses: ['Sandbox.reverseTunnel'],
    when,
    tools,
    async run(t) {
      const port = await serveHere(t.defer, (socket) => socket.write('hello'));
      const tunnel = await must(t.sandbox.reverseTunnel({ port }));
      const env = clientEnv(tunnel.port);
      const connected = t.sandbox.exec({ command: 'node -e "$CLIENT" < /dev/null > heard', cwd: t.directory, env });
      equal('The greeting', await t.awaitFile('heard'), 'hello');
      await must(tunnel.close());
      await must(tunnel.close());
      await must(promptly('The open connection', connected));
      await t.prints('node -e "$CLIENT" < /dev/null', 'ECONNREFUSED\n', env);
    },
  },
  {
    id: 'tunnel.chosen-port',
    rule: 'A taken port is AlreadyExists, and can be chosen once its tunnel is disposed.',
    checks: ['Sandbox.reverseTunnel', 'Tunnel.dispose'],
    sees: ['AlreadyExists'],
    when,
    tools,
    async run(t) {
      const port = await serveHere(t.defer, (socket) => socket.resume().end('hello'));
      const first = await must(t.sandbox.reverseTunnel({ port }));
      const input = { port, sandboxPort: first.port };
      await fails('A taken port', t.sandbox.reverseTunnel(input), 'AlreadyExists');
      await first[Symbol.asyncDispose]();
      has('The new tunnel', await must(t.sandbox.reverseTunnel(input)), { port: first.port });
      await t.prints('node -e "$CLIENT" < /dev/null', 'hello', clientEnv(first.port));
    },
  },
];

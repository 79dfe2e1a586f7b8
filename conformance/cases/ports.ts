import { once } from 'node:events';
import type { Case } from '../case.ts';
import { equal, fails, Mismatch, must, promptly, sameBytes, show } from '../support/assert.ts';
import { dial, exchange, reachesEcho, refusesConnections, serveInside } from '../support/servers.ts';
import { MiB, noise } from '../support/streams.ts';

const when = { ports: true };
const tools = ['node'] as const;

export const ports: readonly Case[] = [
  {
    id: 'ports.http',
    rule: 'A request’s query, headers and body reach a server inside, and its answer comes back.',
    checks: ['Sandbox.endpoint'],
    when,
    tools,
    async run(t) {
      const own = await t.create({ ports: [0] });
      const { url } = await must(own.sandbox.endpoint({ port: await serveInside(own, 'http') }));
      const request = fetch(`${url}/a?token=b%20c`, {
        method: 'POST',
        body: 'é',
        headers: { authorization: 'Bearer x' },
      });
      const response = await promptly('The request', request).catch((error) => {
        throw error instanceof Mismatch ? error : new Mismatch('The request', 'an answer', show(error.cause ?? error));
      });
      equal('What the server saw', response.headers.get('x-seen'), '/a?token=b%20c Bearer x');
      equal('The body', await response.text(), 'é');
    },
  },
  {
    id: 'ports.bytes',
    rule: 'A server can speak first, and connections carry exact bytes side by side, past a half-close.',
    checks: ['Sandbox.endpoint'],
    when,
    tools,
    async run(t) {
      const own = await t.create({ ports: [0] });
      const { url, port } = await must(own.sandbox.endpoint({ port: await serveInside(own, 'echo'), protocol: 'ws' }));
      equal('The URL', url, `ws://127.0.0.1:${port}`);
      equal('The first bytes', String(await promptly('The greeting', once(dial(t.defer, port), 'data'))), 'hello');
      await Promise.all(
        [3 * MiB, 0, 1, 70_000].map(async (size) => {
          const expected = Buffer.concat([Buffer.from('hello'), noise(size), Buffer.from('bye')]);
          sameBytes('The echo', await exchange(t.defer, port, noise(size)), expected);
        }),
      );
    },
  },
  {
    id: 'ports.unexposed',
    rule: 'A port that is not exposed is NotFound.',
    checks: ['Sandbox.endpoint'],
    sees: ['NotFound'],
    when,
    async run(t) {
      await fails('An unexposed port', t.sandbox.endpoint({ port: 41_234 }), 'NotFound');
    },
  },
  {
    id: 'ports.set',
    rule: 'Setting the ports exposes those named, and closes the endpoints of the rest.',
    checks: ['Sandbox.setPorts'],
    uses: ['Sandbox.endpoint'],
    sees: ['NotFound'],
    when,
    tools,
    async run(t) {
      const own = await t.create();
      const port = await serveInside(own, 'echo');
      await fails('A bound port that is not exposed', own.sandbox.endpoint({ port }), 'NotFound');
      await must(own.sandbox.setPorts({ ports: [port] }));
      equal('ports', own.sandbox.ports, [port]);
      const endpoint = await must(own.sandbox.endpoint({ port }));
      await reachesEcho(t.defer, endpoint.port);
      await must(own.sandbox.setPorts({ ports: [] }));
      await fails('A withdrawn port', own.sandbox.endpoint({ port }), 'NotFound');
      await refusesConnections(t.defer, endpoint.port);
    },
  },
  {
    id: 'ports.resume',
    rule: 'Resuming keeps the exposed ports.',
    checks: ['Provider.resume'],
    uses: ['Sandbox.stop'],
    when,
    async run(t) {
      const own = await t.create({ ports: [41_234, 41_235] });
      await must(own.sandbox.stop());
      equal('ports', (await t.resume(own)).sandbox.ports, [41_234, 41_235]);
    },
  },
  {
    id: 'ports.handle-lifetime',
    rule: 'An endpoint ends with its handle, and the server runs on.',
    checks: ['Sandbox.endpoint', 'Sandbox.close'],
    uses: ['Provider.resume'],
    when,
    tools,
    async run(t) {
      const own = await t.create({ ports: [0] });
      const port = await serveInside(own, 'echo');
      const second = await t.resume(own);
      const [lasting, ending] = [
        await must(own.sandbox.endpoint({ port })),
        await must(second.sandbox.endpoint({ port })),
      ];
      await reachesEcho(t.defer, ending.port);
      await must(second.sandbox.close());
      await refusesConnections(t.defer, ending.port);
      await reachesEcho(t.defer, lasting.port);
    },
  },
];

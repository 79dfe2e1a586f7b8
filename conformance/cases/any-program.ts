import { networkInterfaces } from 'node:os';
import type { Case } from '../case.ts';
import { equal, eventually, has, must, promptly } from '../support/assert.ts';
import { siteHere, visit } from '../support/network.ts';
import { Inexpressible } from '../support/partly.ts';

const needs = { when: { networkPolicy: true, transparentNetwork: true }, tools: ['node'] } as const;

/** To a program that ignores the proxy, every loopback address is the sandbox's own. */
function ownAddress(): string {
  const all = Object.values(networkInterfaces()).flatMap((entries = []) => entries);
  const found = all.find(({ family, address }) => family === 'IPv4' && !address.startsWith('127.'));
  if (found === undefined) throw new Inexpressible('an IPv4 address of the caller’s that is not loopback');
  return found.address;
}

export const anyProgram: readonly Case[] = [
  {
    id: 'network.any-program',
    rule: 'A program that ignores the proxy reaches a server that the policy allows, until the policy is tightened.',
    checks: ['Sandbox.setNetworkPolicy'],
    ...needs,
    async run(t) {
      const host = ownAddress();
      const site = await siteHere(t.defer, host);
      const own = await t.create({ network: { mode: 'custom', allowedServers: [`${host}:${site.port}`] } });
      const get = (path: string): Promise<string> => visit(own, site, [{ host, path, way: 'direct' }]);
      equal('A request to an allowed server', await get('/'), 'served');
      const held = get('/hold');
      held.catch(() => {});
      await eventually(async () => equal('Requests that arrived', [...site.seen.keys()], ['/', '/hold']));
      await must(own.sandbox.setNetworkPolicy({ policy: { mode: 'deny-all' } }));
      equal('The held request', (await promptly('The held request', held)).replace('refused', 'cut'), 'cut');
      equal('A request under deny-all', await get('/later'), 'refused');
      equal('Requests that arrived', [...site.seen.keys()], ['/', '/hold']);
    },
  },
  {
    id: 'network.any-program-denials',
    rule: 'A program that ignores the proxy is refused at once, and its denial has the name and port that it asked for.',
    checks: ['Sandbox.listDenials'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create(), siteHere(t.defer)]);
      const host = 'refused.invalid';
      equal(
        'A request',
        await promptly('A request', visit(own, site, [{ host, path: '/', way: 'direct' }])),
        'refused',
      );
      has('Its denial', (await must(own.sandbox.listDenials()))[0], { host, port: site.port, kind: 'host' });
    },
  },
];

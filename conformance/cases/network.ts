import type { Case } from '../case.ts';
import { equal, eventually, fails, has, holds, must, promptly } from '../support/assert.ts';
import { expectVisit, loopback, siteHere, toLoopback, visit, visitorEnv } from '../support/network.ts';

const needs = { when: { networkPolicy: true }, tools: ['node'] } as const;

export const network: readonly Case[] = [
  {
    id: 'network.default',
    rule: 'A sandbox that was given no policy reaches nothing, until one allows it.',
    checks: ['Provider.create', 'Sandbox.setNetworkPolicy'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create(), siteHere(t.defer)]);
      await expectVisit('A request with no policy', own, site, 'refused');
      await must(own.sandbox.setNetworkPolicy({ policy: toLoopback }));
      await expectVisit('A request to an allowed host', own, site, 'served');
      equal('A request that ignores the proxy', await visit(own, site, [{ path: '/', way: 'direct' }]), 'refused');
    },
  },
  {
    id: 'network.rules',
    rule: 'Loopback needs a CIDR or a server’s port even under allow-all, a denied CIDR wins, and a bad policy changes nothing.',
    checks: ['Provider.create', 'Sandbox.setNetworkPolicy'],
    sees: ['InvalidInput'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create({ network: toLoopback }), siteHere(t.defer)]);
      const bad = { mode: 'custom', allowedCIDRs: ['127.0.0.0/99'] } as const;
      await fails('A policy with a bad CIDR', own.sandbox.setNetworkPolicy({ policy: bad }), 'InvalidInput');
      await expectVisit('A request under the policy from create', own, site, 'served');
      for (const [policy, outcome] of [
        [{ mode: 'allow-all' }, 'refused'],
        [{ mode: 'allow-all', allowedCIDRs: loopback }, 'served'],
        [{ mode: 'custom', allowedHosts: ['localhost'] }, 'refused'],
        [{ mode: 'custom', allowedServers: [`localhost:${site.port}`] }, 'served'],
        [{ mode: 'allow-all', allowedServers: [`localhost:${site.port - 1}`] }, 'refused'],
        [{ ...toLoopback, deniedCIDRs: loopback }, 'refused'],
      ] as const) {
        await must(own.sandbox.setNetworkPolicy({ policy }));
        await expectVisit(`A request under ${JSON.stringify(policy)}`, own, site, outcome);
      }
    },
  },
  {
    id: 'network.tightening',
    rule: 'A new policy closes the connections that it forbids, and no others.',
    checks: ['Sandbox.setNetworkPolicy'],
    ...needs,
    async run(t) {
      const own = await t.create({ network: toLoopback });
      for (const [policy, outcome] of [
        [{ mode: 'allow-all', allowedCIDRs: loopback }, 'served served'],
        [{ mode: 'deny-all' }, 'cut cut'],
      ] as const) {
        const sites = await Promise.all([siteHere(t.defer), siteHere(t.defer)]);
        const ends = Promise.all(
          sites.map((site, at) => visit(own, site, [{ path: '/hold', way: at ? 'tunnel' : undefined }])),
        );
        ends.catch(() => {});
        await eventually(async () =>
          equal('Requests that are held', sites.filter(({ seen }) => seen.size > 0).length, 2),
        );
        await must(own.sandbox.setNetworkPolicy({ policy }));
        if (policy.mode === 'allow-all') for (const site of sites) site.release();
        // An answer that was cut before its head arrived counts as refused.
        const got = (await promptly('The held requests', ends)).join(' ').replaceAll('refused', 'cut');
        equal(`The held requests after ${policy.mode}`, got, outcome);
      }
    },
  },
  {
    id: 'network.ports',
    rule: 'A host with a port is allowed on that port alone, opens no private address, and closes connections to other ports.',
    checks: ['Sandbox.setNetworkPolicy'],
    sees: ['InvalidInput'],
    ...needs,
    async run(t) {
      const [kept, other] = await Promise.all([siteHere(t.defer), siteHere(t.defer)]);
      const rule = `localhost:${kept.port}`;
      const own = await t.create({ network: { mode: 'custom', allowedHosts: [rule, `127.0.0.1:${kept.port}`] } });
      await expectVisit('A request to a private address that only allowedHosts names', own, kept, 'refused');
      const allowedServers = [kept, other].map(({ port }) => `127.0.0.1:${port}`);
      const allow = (...allowedHosts: string[]) =>
        own.sandbox.setNetworkPolicy({ policy: { mode: 'custom', allowedHosts, allowedServers } });
      await fails('A policy with a bad port', allow('localhost:65536'), 'InvalidInput');
      await fails('A policy with an unknown group', allow('@unknown'), 'InvalidInput');

      await must(allow('localhost'));
      const ends = Promise.all([kept, other].map((site) => visit(own, site, [{ path: '/hold', way: 'tunnel' }])));
      ends.catch(() => {});
      await eventually(async () => equal('Requests that are held', kept.seen.size + other.seen.size, 2));
      await must(allow(rule, '@npm'));
      kept.release();
      const got = (await promptly('The held requests', ends)).join(' ').replace('refused', 'cut');
      equal('The held requests to the allowed port and to another', got, 'served cut');
      await expectVisit('A request to another port', own, other, 'refused');
    },
  },
  {
    id: 'network.denials',
    rule: 'Each denial is an event with the host and the rule, and the list merges those that are alike.',
    checks: ['Sandbox.watchDenials', 'Sandbox.listDenials'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create(), siteHere(t.defer)]);
      const events = (await must(own.sandbox.watchDenials())).getReader();
      t.defer(() => events.cancel().catch(() => {}));
      equal('Denials before any request', await must(own.sandbox.listDenials()), []);
      await expectVisit('A request under deny-all', own, site, 'refused');
      const expected = { host: 'localhost', port: site.port };
      for (const count of [1, 2]) {
        const { value } = await promptly('A denial event', events.read());
        has('A denial event', value, { ...expected, count });
        holds('Its rule', Boolean(value?.rule), 'some text', value?.rule);
      }
      const listed = await must(own.sandbox.listDenials());
      equal('The number of listed denials', listed.length, 1);
      has('The listed denial', listed[0], { ...expected, count: 2 });
    },
  },
  {
    id: 'network.detached',
    rule: 'With no caller attached, the policy still admits and denies, and the denials are listed later.',
    checks: ['Sandbox.close', 'Sandbox.listDenials'],
    uses: ['Sandbox.spawn', 'Provider.resume'],
    when: { networkPolicy: true, detach: true },
    tools: ['node'],
    async run(t) {
      const network = { mode: 'allow-all', allowedCIDRs: loopback, deniedCIDRs: ['127.0.0.2/32'] } as const;
      const [own, gate, site] = await Promise.all([t.create({ network }), siteHere(t.defer), siteHere(t.defer)]);
      const env = {
        ...visitorEnv(gate, [{ path: '/hold' }]),
        DENIED: visitorEnv(site, [{ path: '/', host: '127.0.0.2' }]).VISITS ?? '',
        ALLOWED: visitorEnv(site, [{ path: '/later' }]).VISITS ?? '',
      };
      const script = 'for VISITS in "$VISITS" "$DENIED" "$ALLOWED"; do node -e "$VISITOR"; done';
      await own.spawn(script, { env, detached: true });
      await must(own.sandbox.close());
      gate.release();
      await eventually(async () => equal('Requests with no caller attached', [...site.seen.keys()], ['/later']));
      const [denial] = await must((await t.resume(own)).sandbox.listDenials());
      has('The denial from meanwhile', denial, { host: '127.0.0.2', kind: 'denied', count: 1 });
    },
  },
  {
    id: 'network.template',
    rule: 'A template reaches no loopback unless its own network admits that, and leaves none of its network behind.',
    checks: ['Provider.create'],
    ...needs,
    async run(t) {
      const site = await siteHere(t.defer);
      const fetching = (path: string) => ({
        prepare: ({ sandbox }: { sandbox: typeof t.sandbox }) =>
          sandbox.exec({ command: 'node -e "$VISITOR"', env: visitorEnv(site, [{ path }]) }),
      });
      await t.create({ template: fetching('/by-default') });
      const own = await t.create({ template: { ...fetching('/admitted'), network: toLoopback } });
      equal('What the templates reached', [...site.seen.keys()], ['/admitted']);
      await expectVisit('A request after the template', own, site, 'refused');
    },
  },
];

import { randomUUID } from 'node:crypto';
import type { RequestTransformation } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, holds, Mismatch, must } from '../support/assert.ts';
import { siteHere, toLoopback, type Visit, visit } from '../support/network.ts';

const needs = { when: { brokering: true, networkPolicy: true }, tools: ['node'] } as const;

const rule = (key: string, match: Partial<RequestTransformation['match']> = {}): RequestTransformation => ({
  match: { host: 'localhost', ...match },
  transform: { headers: { 'x-key': key } },
});

export const brokering: readonly Case[] = [
  {
    id: 'brokering.matchers',
    rule: 'A header is set on the requests that pass every matcher of its rule, and on no others.',
    checks: ['Sandbox.setRequestTransformations'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create({ network: toLoopback }), siteHere(t.defer)]);
      const transformations = [
        rule('exact', { path: { exact: '/exact' } }),
        rule('prefix', { path: { startsWith: '/prefix/' }, method: ['POST'] }),
        rule('port', { port: site.port, path: { exact: '/port' } }),
        rule('other port', { port: site.port - 1 }),
        rule('regex', { path: { regex: '^/v[0-9]+$' } }),
        rule('query', { queryString: [{ key: { exact: 'q' }, value: { startsWith: 'yes' } }] }),
        rule('header', { headers: [{ key: { exact: 'x-key' }, value: { exact: 'placeholder' } }] }),
      ];
      await must(own.sandbox.setRequestTransformations({ transformations }));
      const rows: [Visit, string | undefined][] = [
        [{ path: '/exact' }, 'exact'],
        [{ path: '/exact/not' }, undefined],
        [{ path: '/prefix/post', method: 'POST' }, 'prefix'],
        [{ path: '/prefix/get' }, undefined],
        [{ path: '/port' }, 'port'],
        [{ path: '/v12' }, 'regex'],
        [{ path: '/?q=yes-please' }, 'query'],
        [{ path: '/?q=no' }, undefined],
        [{ path: '/swapped', headers: { 'x-key': 'placeholder' } }, 'header'],
        [{ path: '/kept', headers: { 'x-key': 'own' } }, 'own'],
        [{ path: '/v13', host: '127.0.0.1' }, undefined],
      ];
      const visits = rows.map(([one]) => one);
      equal('The requests', await visit(own, site, visits), visits.map(() => 'served').join(' '));
      for (const [{ path }, key] of rows) equal(`The header on ${path}`, site.seen.get(path)?.['x-key'], key);
    },
  },
  {
    id: 'brokering.basic',
    rule: 'A rule from `Basic <placeholder>` to `Basic <secret>` swaps the user or the password inside the base64.',
    checks: ['Sandbox.setRequestTransformations'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create({ network: toLoopback }), siteHere(t.defer)]);
      const headers = [{ key: { exact: 'authorization' }, value: { exact: 'Basic placeholder' } }];
      const transform = { headers: { authorization: 'Basic real' } };
      await must(
        own.sandbox.setRequestTransformations({
          transformations: [{ match: { host: 'localhost', headers }, transform }],
        }),
      );
      const rows = [
        ['/password', 'me:placeholder', 'me:real'],
        ['/user', 'placeholder:', 'real:'],
        ['/own', 'me:own', 'me:own'],
      ] as const;
      const visits = rows.map(([path, login]) => ({ path, headers: { authorization: `Basic ${btoa(login)}` } }));
      equal('The requests', await visit(own, site, visits), 'served served served');
      for (const [path, , login] of rows) {
        equal(`The login on ${path}`, site.seen.get(path)?.authorization, `Basic ${btoa(login)}`);
      }
    },
  },
  {
    id: 'brokering.set-and-add',
    rule: 'Adding keeps the other rules and replaces one with the same match. Setting replaces all. A bad rule changes nothing.',
    checks: ['Sandbox.setRequestTransformations', 'Sandbox.addRequestTransformations'],
    sees: ['InvalidInput'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create({ network: toLoopback }), siteHere(t.defer)]);
      const at = (path: string, key: string): RequestTransformation => rule(key, { path: { exact: path } });
      const keys = async (): Promise<unknown[]> => {
        equal('The requests', await visit(own, site, [{ path: '/a' }, { path: '/b' }]), 'served served');
        return ['/a', '/b'].map((path) => site.seen.get(path)?.['x-key']);
      };
      await must(own.sandbox.addRequestTransformations({ transformations: [at('/a', 'old'), at('/b', 'b')] }));
      await must(own.sandbox.addRequestTransformations({ transformations: [at('/a', 'new')] }));
      const bad = own.sandbox.setRequestTransformations({ transformations: [at('/a', 'hush\r\nx-other: 1')] });
      const { message } = await fails('A value with a line break', bad, 'InvalidInput');
      holds('Its message', !message.includes('hush'), 'no part of the value', message);
      equal('The headers after adding', await keys(), ['new', 'b']);
      await must(own.sandbox.setRequestTransformations({ transformations: [at('/b', 'only')] }));
      equal('The headers after setting', await keys(), [undefined, 'only']);
    },
  },
  {
    id: 'brokering.secrecy',
    rule: 'A secret is in no file, environment or command line of the sandbox. A stop forgets it, and says for which host.',
    checks: ['Sandbox.addRequestTransformations', 'Provider.resume'],
    uses: ['Sandbox.stop'],
    ...needs,
    async run(t) {
      const [own, site] = await Promise.all([t.create({ network: toLoopback }), siteHere(t.defer)]);
      const secret = `secret-${randomUUID()}`;
      const transformations = [rule(secret)];
      await must(own.sandbox.addRequestTransformations({ transformations }));
      await visit(own, site, [{ path: '/before' }]);
      equal('The header', site.seen.get('/before')?.['x-key'], secret);
      // Filtered inside, since the cap on output could cut the secret out.
      const dump = `env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; find . "$HOME" /tmp /run -type f -size -1024 -exec cat {} +`;
      const { stdout, stderr } = await own.exec(
        `{ ${dump}; } | tr '\\0' '\\n' | grep -aoE 'PATH=|secret-[0-9a-f-]{36}' | sort -u`,
      );
      holds('A search of the sandbox', stdout.includes('PATH='), 'it to find PATH at least', stderr);
      if (stdout.includes(secret)) throw new Mismatch('What the sandbox can read', 'no secret', 'the secret');

      await must(own.sandbox.stop());
      const again = await t.resume(own);
      equal('missingSecrets after a stop', again.sandbox.missingSecrets, ['localhost']);
      equal('A request after a stop', await visit(again, site, [{ path: '/after' }]), 'served');
      equal('Its header', site.seen.get('/after')?.['x-key'], undefined);
      await must(again.sandbox.addRequestTransformations({ transformations }));
      equal('missingSecrets once it is given again', again.sandbox.missingSecrets, []);
    },
  },
];

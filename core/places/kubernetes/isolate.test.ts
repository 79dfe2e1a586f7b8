import { basename } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { confined } from '../../../conformance/fixtures/capabilities.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { images, whyNoCluster } from '../../../scripts/fixtures/cluster/bed.ts';
import { makeNamespace } from '../../../scripts/fixtures/cluster/namespace.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { kubernetes } from '../../providers/kubernetes.ts';
import { eventually, failure } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { borrowingLoopback, lendLoopback } from './fixtures/loopback.ts';
import { host, startSite } from './fixtures/site.ts';

const isolated = (options = {}) => kubernetes({ image: images.jail, isolate: true, ...options });
const leftIn = (namespace) => namespace.admin('get', 'pods,persistentvolumeclaims', '--output=name');
const printed = async (sandbox, command, more = {}) => (await unwrap(sandbox.exec({ command, ...more }))).stdout;

it.each([{ cgroup: '/group' }, { storage: 'layered' }, { maxTemplateBytes: 1 }])('refuses %o', async (options) => {
  const error = await failure(isolated({ ...options, kubectl: '/no/kubectl' }).create());
  expect(error).toMatchObject({ code: 'Unsupported', details: { field: Object.keys(options)[0] } });
});

describe('a cluster that cannot hold a jail', () => {
  const bed = useCluster({ standard: 'privileged' });

  it('says that its nodes have no user namespaces', async () => {
    const error = await failure(isolated().create());
    expect(error).toMatchObject({
      code: 'Unsupported',
      message: expect.stringMatching(/user namespace.*containerd 2/),
    });
    expect(await leftIn(bed.namespace)).toBe('');
  });

  it('says which standard the namespace must allow', { tags: 'thorough' }, async () => {
    const strict = await makeNamespace(bed.cluster, { standard: 'baseline' });
    onTestFinished(() => strict.remove());
    const error = await failure(isolated({ kubeconfig: strict.kubeconfig }).create());
    expect(error).toMatchObject({
      code: 'PermissionDenied',
      message: expect.stringMatching(/`isolate`.*`privileged`/),
    });
    expect(await leftIn(strict)).toBe('');
  });
});

describe.runIf(thorough)('with containerd 2, which only `npm run test:all` fetches', { timeout: 120_000 }, () => {
  const bed = useCluster({ isPrivate: true, userNamespaces: true, standard: 'privileged' });
  const pod = (spec) => ({ podTemplate: { spec } });
  const container = (fields) => pod({ containers: [{ name: 'sandbox', ...fields }] });

  it('enforces a policy and sets a secret, and has its files and policy back after a stop', async () => {
    const { url, authority, requests } = await startSite(bed.cluster);
    await bed.namespace.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'ca' }, data: { authority } });
    const provider = isolated({
      extraCertificates: ['/ca/authority'],
      ...pod({
        volumes: [{ name: 'ca', configMap: { name: 'ca' } }],
        containers: [{ name: 'sandbox', volumeMounts: [{ name: 'ca', mountPath: '/ca' }] }],
      }),
    });
    const get = (sandbox, path, how = 'fetch') => {
      const proxied = `fetch(process.env.URL).then((answer) => answer.text(), () => 'refused').then(console.log)`;
      const direct = `https.get(process.env.URL, { agent: new https.Agent() }, () => console.log('served') ?? process.exit()).on('error', () => console.log('refused'))`;
      const env = { URL: url + path, PROGRAM: how === 'fetch' ? proxied : direct };
      return printed(sandbox, 'node -e "$PROGRAM"', { env });
    };
    const sandbox = await unwrap(provider.create({ network: { mode: 'deny-all' } }));
    onTestFinished(() => unwrap(provider.destroy({ id: sandbox.id })));
    expect(sandbox.capabilities).toMatchObject({ ...confined, transparentNetwork: true, snapshots: false });
    expect([await get(sandbox, '/denied'), await get(sandbox, '/denied', 'direct')]).toEqual([
      'refused\n',
      'refused\n',
    ]);
    expect(await unwrap(sandbox.listDenials())).toContainEqual(expect.objectContaining({ host }));

    await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'custom', allowedCIDRs: [`${host}/32`] } }));
    const transformations = [{ match: { host }, transform: { headers: { 'x-key': 'the-secret' } } }];
    await unwrap(sandbox.addRequestTransformations({ transformations }));
    expect([await get(sandbox, '/fetch'), await get(sandbox, '/direct', 'direct')]).toEqual(['served\n', 'served\n']);
    expect(await printed(sandbox, 'echo kept >file; env; cat /proc/*/environ')).not.toContain('the-secret');
    expect(await bed.namespace.admin('get', 'pods,persistentvolumeclaims', '-o', 'json')).not.toContain('the-secret');

    await unwrap(sandbox.stop());
    const resumed = await unwrap(provider.resume({ id: sandbox.id }));
    expect([await printed(resumed, 'cat file'), await get(resumed, '/resumed')]).toEqual(['kept\n', 'served\n']);
    await eventually(() => expect(requests).toEqual(['/fetch the-secret', '/direct the-secret', '/resumed none']));
  });

  it.each([1000, 0])('has the walls that its options name, and escalates past them, as user %i', async (user) => {
    vi.stubEnv('PASSED', 'from the caller');
    const provider = isolated({
      ...{ user, passEnv: ['PASSED'], readable: ['/docs'], writable: ['/cache'], hidden: ['/docs/private'] },
      approvals: { resolver: () => 'accept' },
      ...pod({
        volumes: ['docs', 'private', 'cache'].map((name) => ({ name, emptyDir: {} })),
        containers: [
          {
            name: 'sandbox',
            volumeMounts: ['/docs', '/docs/private', '/cache'].map((mountPath) => ({
              name: basename(mountPath),
              mountPath,
            })),
          },
        ],
      }),
    });
    const sandbox = await unwrap(provider.create());
    onTestFinished(() => unwrap(provider.destroy({ id: sandbox.id })));
    await printed(sandbox, 'echo open >/docs/a; echo closed >/docs/private/a', { escalate: true });
    const look =
      'echo "$PASSED"; cat /docs/a /docs/private/a; for one in docs cache; do touch /$one/new && echo $one; done';
    expect(await printed(sandbox, look)).toBe('from the caller\nopen\ncache\n');
    expect(await printed(sandbox, 'cat /docs/private/a', { escalate: true })).toBe('closed\n');
  });

  it('frees the pod of a jail that has been idle', async () => {
    const provider = isolated();
    const sandbox = await unwrap(provider.create({ idleStopMs: 2000, network: { mode: 'allow-all' } }));
    onTestFinished(() => unwrap(provider.destroy({ id: sandbox.id })));
    await unwrap(sandbox.close());
    const running = () => bed.namespace.admin('get', 'pods', '--field-selector=status.phase=Running', '-o', 'name');
    await expect.poll(running, { timeout: 60_000, interval: 1000 }).toBe('');
  });

  it.each([
    ['Node 22.12', { image: images.noNode }],
    ['procMount', container({ securityContext: { procMount: 'Default' } })],
    ['seccomp', pod({ securityContext: { seccompProfile: { type: 'RuntimeDefault' } } })],
  ])('names %s where the pod lacks it', async (words, options) => {
    expect((await failure(isolated(options).create())).message).toContain(words);
    expect(await leftIn(bed.namespace)).toBe('');
  });

  describe('in a pod with a jail', () => {
    beforeAll(() => (whyNoCluster ? undefined : lendLoopback(bed.cluster)));
    return describeConformance({
      provider: isolated(pod(borrowingLoopback)),
      capabilities: { ...confined, snapshots: false },
      filter: ['capabilities', 'isolation', 'network', 'brokering', 'env.no-leak', 'env.resume', 'idle'],
      knownFailures: {
        'network.any-program':
          'Its server is on an address that no pod reaches. The first test here has such a program.',
      },
      timeoutMs: 180_000,
    });
  });
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { images } from '../../../../scripts/fixtures/cluster/bed.ts';
import { makeNamespace } from '../../../../scripts/fixtures/cluster/namespace.ts';
import { useCluster } from '../../../../scripts/fixtures/cluster/use.ts';
import { kubernetes, unwrap } from '../../../index.ts';
import { nameOf } from '../manifests/names.ts';
import { whyEnded } from './ended.ts';
import { whyNotStarting } from './starting.ts';

const bed = useCluster();
const image = images.full;
const volume = { ephemeral: true };
const read = async (...what) => JSON.parse(await bed.namespace.admin('get', ...what, '-o=json'));

/** The error of a create, which must leave nothing. */
async function failure(options, input = {}, namespace = bed.namespace) {
  const id = crypto.randomUUID();
  const created = await kubernetes({ image, kubeconfig: namespace.kubeconfig, ...options }).create({ id, ...input });
  const { items } = JSON.parse(await namespace.admin('get', 'pods,pvc', '-o=json', `--selector=sandbay/id=${id}`));
  expect(items.filter(({ metadata }) => !metadata.deletionTimestamp)).toEqual([]);
  const { code, message, retryable, details } = created._unsafeUnwrapErr();
  return { code, message, retryable, ...details };
}

const saying = (code, words, more = {}) => ({ code, message: expect.stringMatching(words), ...more });

async function ownNamespace(options) {
  const namespace = await makeNamespace(bed.cluster, options);
  onTestFinished(() => namespace.remove());
  return namespace;
}

const mountOfMissingSecret = {
  volumes: [{ name: 'key', secret: { secretName: 'key' } }],
  containers: [{ name: 'sandbox', volumeMounts: [{ name: 'key', mountPath: '/key' }] }],
};

describe.concurrent('a create that cannot work', () => {
  test.for([
    [{ kubectl: '/nowhere/kubectl' }, saying('Unavailable', /needs kubectl/, { retryable: false })],
    [{ context: 'nope' }, saying('NotFound', /context.*nope.*get-contexts/, { field: 'context' })],
    [{ namespace: 'not-ours' }, saying('PermissionDenied', /cannot \w+ resource .*"not-ours".*Role/)],
    [{ user: 0 }, saying('PermissionDenied', /violates PodSecurity "restricted.*runAsUser=0/)],
    [{ image: 'localhost/absent:1' }, saying('Unavailable', /cannot pull localhost\/absent:1: .*connection refused/)],
    [{ volume: { storageClass: 'absent' } }, saying('NotFound', /no volume: storageclass\S* "absent" not found/)],
  ])('with %j', async ([options, error]) => expect(await failure(options)).toMatchObject(error));

  test.for([
    [{ kubeconfig: '/nowhere/config' }, saying('InvalidInput', /kubeconfig.*\/nowhere\/config/)],
    [{ runtimeClassName: 'gvisor' }, saying('NotFound', /RuntimeClass "gvisor" not found/)],
    [{ podTemplate: { spec: { nodeSelecter: {} } } }, saying('InvalidInput', /unknown field "spec.nodeSelecter"/)],
    [{ podTemplate: { spec: { dnsPolicy: 'x' } } }, saying('InvalidInput', /spec.dnsPolicy: Unsupported value/)],
    [{ podTemplate: { spec: mountOfMissingSecret } }, saying('NotFound', /secret "key" not found/)],
    [{ image: 'localhost/UPPER:1' }, saying('InvalidInput', /must be lowercase/, { field: 'image' })],
    [{ image: images.noSh }, saying('Unsupported', /has no \/bin\/sh/)],
    [{ user: 'image' }, saying('InvalidInput', /image will run as root.*`user`/)],
  ])('with %j', { tags: 'thorough' }, async ([options, error]) => expect(await failure(options)).toMatchObject(error));
});

describe('a namespace', { tags: 'thorough' }, () => {
  test('that is missing is named to an account that may know', async () => {
    const options = { kubeconfig: `${bed.cluster.folder}/kubeconfig`, namespace: 'absent' };
    expect(await failure(options)).toMatchObject(saying('NotFound', /"absent" not found/, { field: 'namespace' }));
  });

  test('with a quota says what is used up, or what it must be told', async () => {
    const namespace = await ownNamespace();
    await namespace.admin('create', 'quota', 'small', '--hard=requests.storage=1Gi,limits.memory=1Gi');
    await namespace.admin('wait', 'quota/small', '--for=jsonpath={.status.used}');
    const refused = (options, limits) => failure(options, { limits }, namespace);
    expect(await refused({})).toMatchObject(saying('LimitExceeded', /exceeded quota: small.*requests.storage=10Gi/));
    expect(await refused({ volume })).toMatchObject(saying('InvalidInput', /must specify limits.memory/));
    expect(await refused({ volume }, { memoryMb: 2048 })).toMatchObject(saying('LimitExceeded', /limits.memory=1Gi/));
  });

  test('whose Role lacks a verb names it', async () => {
    const namespace = await ownNamespace();
    await namespace.admin('patch', 'role/sandbay', '--type=json', '--patch=[{"op":"remove","path":"/rules/1"}]');
    expect(await failure({}, {}, namespace)).toMatchObject(saying('PermissionDenied', /resource "pods\/exec"/));
  });

  test('whose admission policy refuses gives that policy’s words', async () => {
    const namespace = await ownNamespace();
    const [apiVersion, metadata] = ['admissionregistration.k8s.io/v1', { name: namespace.name }];
    const matchConstraints = {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace.name } },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    };
    const validations = [{ expression: 'false', message: 'Ask the \x1b[31mplatform team' }];
    const binding = { policyName: namespace.name, validationActions: ['Deny'] };
    await namespace.apply(
      { apiVersion, kind: 'ValidatingAdmissionPolicy', metadata, spec: { matchConstraints, validations } },
      { apiVersion, kind: 'ValidatingAdmissionPolicyBinding', metadata, spec: binding },
    );
    const kinds = 'validatingadmissionpolicy,validatingadmissionpolicybinding';
    onTestFinished(async () => void (await bed.namespace.admin('delete', kinds, namespace.name)));
    // It takes a moment to come into force.
    await vi.waitFor(async () => {
      const refused = await failure({ image: 'localhost/absent:1' }, {}, namespace);
      expect(refused).toMatchObject(saying('PermissionDenied', /denied request: Ask the \S*platform team/));
      expect(refused.message).not.toContain('\x1b');
    }, 20_000);
  });

  test('of the baseline standard runs an image as root, who can still give files away', async () => {
    const { kubeconfig } = await ownNamespace({ standard: 'baseline' });
    await using sandbox = await unwrap(kubernetes({ image, kubeconfig, user: 0, volume }).create());
    const command = 'id -u && touch /etc/mine && chown 5 /etc/mine && grep -E "NoNewPrivs|Seccomp:" /proc/self/status';
    expect((await unwrap(sandbox.exec({ command }))).stdout).toBe('0\nNoNewPrivs:\t1\nSeccomp:\t2\n');
  });
});

describe('a pod', { tags: 'thorough' }, () => {
  test('whose registry lacks the image says so', async () => {
    const serve = `require('http').createServer((_, answer) => answer.writeHead(404).end()).listen(0, '127.0.0.1', function () { console.log('%d', this.address().port) })`;
    const server = spawn('in-cluster', [process.execPath, '-e', serve], { stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void server.kill());
    const absent = `localhost:${Number(await once(server.stdout, 'data'))}/absent:1`;
    expect(await failure({ image: absent })).toMatchObject(saying('NotFound', /absent:1: not found.*imagePullSecrets/));
  });

  test('that no node takes fails with the scheduler’s words', async () => {
    const error = await failure({ readyTimeoutMs: 9000 }, { limits: { cpus: 4000 } });
    expect(error).toMatchObject(saying('Unavailable', /within 9000 ms.*Insufficient cpu/, { reason: 'Unschedulable' }));
  });

  test('waits for a node that an autoscaler has promised, and otherwise gives up early', async () => {
    const [id, label, waits] = ['scaled', bed.namespace.name, []];
    const podTemplate = { spec: { nodeSelector: { [label]: 'new' } } };
    const creating = kubernetes({ image, podTemplate, onWait: ({ reason }) => waits.push(reason) }).create({ id });
    await vi.waitFor(() => expect(waits.join()).toContain('node affinity/selector'), 20_000);
    const pod = await read('pod', nameOf(id));
    const aMinuteLater = async () => whyNotStarting({ pod, events: (await read('events')).items }, 60_000, undefined);
    expect((await aMinuteLater()).error?.message).toMatch(/No node takes the pod: 0\/1 nodes/);

    // The test plays the autoscaler.
    const { name, namespace, uid } = pod.metadata;
    const promise = { reason: 'TriggeredScaleUp', message: 'pod triggered scale-up', type: 'Normal' };
    const involvedObject = { kind: 'Pod', name, namespace, uid };
    await bed.namespace.apply({ apiVersion: 'v1', kind: 'Event', metadata: { name: id }, involvedObject, ...promise });
    expect(await aMinuteLater()).toEqual({ reason: 'The pod waits for a new node: pod triggered scale-up.' });
    await bed.namespace.admin('label', 'nodes', '--all', `${label}=new`);
    onTestFinished(async () => void (await bed.namespace.admin('label', 'nodes', '--all', `${label}-`)));
    await using sandbox = await unwrap(creating);
    expect((await unwrap(sandbox.exec({ command: 'echo here' }))).stdout).toBe('here\n');
  });

  test('that is drained away was evicted', async () => {
    const id = 'drained';
    const sandbox = await unwrap(kubernetes({ image }).create({ id }));
    onTestFinished(async () => void (await sandbox.destroy()));
    const hold = (finalizers) =>
      bed.namespace.admin(
        'patch',
        'pod',
        nameOf(id),
        '--type=merge',
        `-p=${JSON.stringify({ metadata: { finalizers } })}`,
      );
    await hold(['sandbay.test/hold']);
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: nameOf(id) } };
    const path = `/api/v1/namespaces/${bed.namespace.name}/pods/${nameOf(id)}/eviction`;
    execFileSync('kubectl-admin', ['create', `--raw=${path}`, '-f', '-'], { input: JSON.stringify(eviction) });
    const ending = whyEnded(await read('pod', nameOf(id)));
    await hold(null);
    expect(ending).toMatchObject({ reason: 'Evicted', message: expect.stringContaining('EvictionByEvictionAPI') });
  });

  test('that outgrows its ephemeral volume is evicted, and its caller is told', { timeout: 240_000 }, async () => {
    const sandbox = await unwrap(kubernetes({ image, volume: { ...volume, sizeMb: 8 } }).create());
    const result = await sandbox.exec({ command: 'head -c 16000000 /dev/zero >big; sleep 200' });
    const next = result.isErr() ? result : await sandbox.exec({ command: 'sleep 30' });
    expect(next._unsafeUnwrapErr().message).toMatch(/evicted: Usage of EmptyDir volume "sandbay" exceeds/);
    await sandbox.destroy();
  });
});

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { images } from '../../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../../scripts/fixtures/cluster/use.ts';
import { kubernetes, unwrap } from '../../../index.ts';
import { claimManifest } from './claim.ts';
import { nameOf, selectorFor } from './names.ts';
import { podManifest } from './pod.ts';

const wanted = { id: 'box', nonce: 'n', image: 'node:24', command: ['/bin/sh', '-c', 'echo $$ $(HOME)'] };
const pod = (settings = {}, more = {}) => JSON.parse(JSON.stringify(podManifest({ ...wanted, ...more }, settings)));
const withSpec = (spec, more) => pod({ podTemplate: { spec } }, more).spec;
const inSandbox = (fields) => ({ containers: [{ name: 'sandbox', ...fields }] });

const ids = ['a-b', 'a_b', 'A-b', 'a--b', 'a-b-', '0', 'Z'.repeat(63), `${'Z'.repeat(62)}z`, `${'x'.repeat(33)}_y`];

test('names are as clusters already hold them', () => {
  expect(nameOf('ok')).toBe('sandbay-ok-168b1ec2d1515449affa');
  expect(selectorFor({ team: 'Red' })).toBe('app.kubernetes.io/managed-by=sandbay,labels.sandbay/team=Red');
});

test('the manual shows the Role that the tests run under', () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  const [, shown] = /```json\n(.*?)```/s.exec(read('../../../../docs/kubernetes.md'));
  expect(JSON.parse(shown)).toEqual(JSON.parse(read('role.json')));
});

test('a pod has no token, no service links and no way to more privileges', () => {
  expect(pod().spec).toMatchObject({
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [{ securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } }],
  });
});

test('Kubernetes expands nothing in the command', () => {
  expect(pod().spec.containers[0].command[2]).toBe('echo $$$$ $$(HOME)');
});

test('limits become requests and limits, over those of the template', () => {
  const template = inSandbox({ resources: { limits: { cpu: '8', 'nvidia.com/gpu': 1 } } });
  expect(withSpec(template, { limits: { cpus: 0.25, memoryMb: 512 } }).containers[0].resources).toEqual({
    requests: { cpu: '250m', memory: '640Mi' },
    limits: { cpu: '250m', memory: '640Mi', 'nvidia.com/gpu': 1 },
  });
  expect(() => pod({}, { limits: { processes: 100 } })).toThrow(expect.objectContaining({ code: 'Unsupported' }));
});

test('a template adds to lists, and null removes a default', () => {
  const spec = withSpec({
    securityContext: { fsGroup: null },
    volumes: [{ name: 'cache', emptyDir: {} }],
    containers: [
      { name: 'db', image: 'postgres' },
      {
        name: 'sandbox',
        volumeMounts: [{ name: 'cache', mountPath: '/cache' }],
        securityContext: { capabilities: { drop: [] } },
      },
    ],
  });
  expect(spec.containers.map(({ name }) => name)).toEqual(['sandbox', 'db']);
  expect(spec.containers[0].volumeMounts.map(({ mountPath }) => mountPath)).toEqual(['/sandbay', '/cache']);
  expect(spec.containers[0].securityContext.capabilities.drop).toEqual(['ALL']);
  expect(spec.volumes).toHaveLength(2);
  expect(spec.securityContext).not.toHaveProperty('fsGroup');
});

test.for([
  [{ restartPolicy: 'Always' }, 'spec.restartPolicy'],
  [{ shareProcessNamespace: true }, 'spec.shareProcessNamespace'],
  [{ hostPID: true }, 'spec.hostPID'],
  [{ volumes: null }, 'spec.volumes'],
  [{ containers: {} }, 'spec.containers'],
  [{ volumes: [{ name: 'sandbay', emptyDir: {} }] }, 'spec.volumes.sandbay.emptyDir'],
  [inSandbox({ image: 'other' }), 'sandbox.image'],
  [inSandbox({ command: ['sleep'] }), 'sandbox.command'],
  [inSandbox({ command: ['/bin/sh'] }), 'sandbox.command'],
  [inSandbox({ args: ['x'] }), 'sandbox.args'],
  [inSandbox({ env: [{ name: 'SANDBAY_POD', value: 'x' }] }), 'SANDBAY_POD.value'],
  [inSandbox({ volumeMounts: [{ name: 'other', mountPath: '/sandbay' }] }), '/sandbay.name'],
  [inSandbox({ volumeMounts: [{ name: 'sandbay', mountPath: '/sandbay', readOnly: true }] }), '/sandbay.readOnly'],
  [{ containers: [{ name: 'main', resources: {} }] }, 'name it "sandbox"'],
])('the template %j is refused', ([spec, named]) => {
  expect(() => withSpec(spec)).toThrow(expect.objectContaining({ code: 'InvalidInput' }));
  expect(() => withSpec(spec)).toThrow(named);
});

test('a template cannot change the runtime, or the labels that find a pod', () => {
  const podTemplate = { metadata: { labels: { 'app.kubernetes.io/managed-by': 'helm' } } };
  expect(() => pod({ podTemplate })).toThrow('metadata.labels.app.kubernetes.io/managed-by');
  const lifted = { runtimeClassName: 'gvisor', podTemplate: { spec: { runtimeClassName: null } } };
  expect(() => pod(lifted)).toThrow('spec.runtimeClassName');
});

test('an ephemeral volume has no class', () => {
  expect(() => pod({ volume: { ephemeral: true, storageClass: 'fast' } })).toThrow('no `storageClass`');
});

describe('in a cluster', () => {
  const bed = useCluster();

  test('a variable is in no object, and a command has no token or privilege', { tags: 'thorough' }, async () => {
    const provider = kubernetes({ image: images.full });
    await using sandbox = await unwrap(provider.create({ env: { TOKEN: 'open-sesame' } }));
    const command = 'echo $TOKEN; ls /var/run/secrets; grep -E "CapBnd|NoNewPrivs|Seccomp:" /proc/self/status';
    const { stdout } = await unwrap(sandbox.exec({ command }));
    expect(stdout).toBe(`open-sesame\nCapBnd:\t${'0'.repeat(16)}\nNoNewPrivs:\t1\nSeccomp:\t2\n`);
    const objects = await bed.namespace.admin('get', 'pods,pvc,secrets,configmaps,events', '-o=json');
    expect(objects).toContain(nameOf(sandbox.id));
    expect(objects).not.toContain('open-sesame');
  });

  test('any ids and labels are taken, and stay apart', async () => {
    const long = 'x'.repeat(255);
    const values = ['', 'in', 'Red', 'red', 'a,b=c', `${long}1`, `${long}2`, 'ü\ud800', 'ü\ud801'];
    const lookalike = selectorFor({ k: 'a,b=c' }).split('=').at(-1);
    const key = `A${'_'.repeat(61)}9`;
    const all = [...values, lookalike].map((value, at) => ({
      id: ids[at] ?? 'last',
      nonce: 'n',
      labels: { [key]: value },
    }));
    await bed.namespace.apply(...all.map((identity) => claimManifest(identity)));
    const found = (labels) => bed.namespace.admin('get', 'pvc', '-o=name', `--selector=${selectorFor(labels)}`);
    const listed = JSON.parse(await bed.namespace.admin('get', 'pvc', '-o=json')).items;
    expect(new Set(listed.map(({ metadata }) => metadata.labels[`labels.sandbay/${key}`])).size).toBe(all.length);
    for (const { id, labels } of [all[0], all[1], all[4]])
      expect(await found(labels)).toBe(`persistentvolumeclaim/${nameOf(id)}`);
  });
});

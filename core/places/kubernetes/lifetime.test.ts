import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { images } from '../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import {
  createWorkspace,
  hostRepository,
  type KubernetesOptions,
  kubernetes,
  type Provider,
  savedPatches,
  unwrap,
} from '../../index.ts';
import { scene } from '../../supervisor/confine/fixtures/harness.ts';
import { internalsOf } from '../../workspace/internals.ts';
import { newId, objectsOf, output, watchedKubectl } from './fixtures/pods.ts';
import { nameOf } from './manifests/names.ts';

vi.setConfig({ testTimeout: 180_000 });

const bed = useCluster();
const pods = (options: KubernetesOptions = {}): Provider => kubernetes({ image: images.full, ...options });
const [claim, both] = [['persistentvolumeclaim'], ['persistentvolumeclaim', 'pod']];
const patiently = { timeout: 90_000, interval: 500 };
const ofPod = (id: string, path: string): Promise<string> =>
  bed.namespace.admin('get', 'pod', nameOf(id), '-o', `jsonpath={${path}}`);

function evict(id: string): Promise<string> {
  const url = `/api/v1/namespaces/${bed.namespace.name}/pods/${nameOf(id)}/eviction`;
  const input = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: nameOf(id) } });
  return execa(`${bed.namespace.bin}/kubectl-admin`, ['create', '--raw', url, '-f', '-'], { input }).then(String);
}

const outcomes = async (labels: Record<string, string>, more = {}): Promise<string[]> =>
  (await unwrap(kubernetes().prune({ olderThanMs: 0, labels, ...more }))).map(({ outcome }) => outcome);

describe.concurrent('a sandbox in a cluster', () => {
  test('is stopped, listed, resumed and destroyed by providers that share nothing else', async (t) => {
    const [id, labels] = [newId(), { task: `a b/${newId()}` }];
    const watched = watchedKubectl(t.onTestFinished);
    const first = await unwrap(pods({ kubectl: watched.path }).create({ id, labels, env: { TOKEN: 'hush-hush' } }));
    await output(first, 'echo work >file; echo home >~/file; pkill -f sleep; kill -9 -1');
    expect(await bed.namespace.admin('get', 'pvc,pods', nameOf(id), '-o', 'json')).not.toContain('hush-hush');
    expect(watched.calls().join()).not.toContain('hush-hush');
    await unwrap(kubernetes().stop({ id }));
    expect(await objectsOf(bed, id)).toEqual(claim);
    const counted = watchedKubectl(t.onTestFinished);
    const lister = kubernetes({ kubectl: counted.path, context: 'bed', namespace: bed.namespace.name });
    expect(await unwrap(lister.list({ labels }))).toMatchObject([{ id, labels, status: 'stopped' }]);
    expect(counted.calls()).toHaveLength(1);

    const rivals = await Promise.all([unwrap(kubernetes().resume({ id })), unwrap(kubernetes().ensure({ id }))]);
    await output(rivals[0], 'echo one pod >/dev/shm/sign');
    expect(await output(rivals[1], 'cat file ~/file /dev/shm/sign')).toBe('work\nhome\none pod\n');
    await unwrap(kubernetes().destroy({ id }));
    expect(await objectsOf(bed, id)).toEqual([]);
  });

  test('says that its pod was evicted, and comes back with its files', async () => {
    const sandbox = await unwrap(pods().create());
    await output(sandbox, 'echo work >file');
    const pending = sandbox.exec({ command: 'sleep 600' });
    // The pod's object stays, as a node's eviction leaves it, so that the reason is still there to be read.
    const finalizers = (value: string[] | null): Promise<string> =>
      bed.namespace.admin(
        'patch',
        'pod',
        nameOf(sandbox.id),
        '-p',
        JSON.stringify({ metadata: { finalizers: value } }),
      );
    await finalizers(['example.com/hold']);
    await evict(sandbox.id);
    const error = (await pending)._unsafeUnwrapErr();
    expect(error).toMatchObject({ code: 'ConnectionLost', details: { reason: 'Evicted' } });
    expect(error.message).toMatch(/was evicted.*Resume the sandbox/);
    await finalizers(null);
    const again = await unwrap(kubernetes().resume({ id: sandbox.id }));
    expect(await output(again, 'cat file')).toBe('work\n');
    await unwrap(again.destroy());
  });

  test('frees its pod once it is idle, and not while a process runs', async () => {
    const sandbox = await unwrap(pods().create({ idleStopMs: 1000, env: { TOKEN: 'held' } }));
    await unwrap(sandbox.spawn({ command: 'sleep 4; echo done >file', detached: true }));
    await unwrap(sandbox.close());
    await vi.waitFor(async () => expect(await ofPod(sandbox.id, '.status.phase')).toBe('Succeeded'), patiently);
    const again = await unwrap(kubernetes().resume({ id: sandbox.id }));
    expect([again.missingEnv, await output(again, 'cat file')]).toEqual([['TOKEN'], 'done\n']);
    await unwrap(again.destroy());
  });

  test('leaves nothing when its create is aborted', async () => {
    const [id, abort] = [newId(), new AbortController()];
    const podTemplate = { spec: { nodeSelector: { missing: 'yes' } } };
    const created = await pods({ podTemplate, onWait: () => abort.abort() }).create({ id, signal: abort.signal });
    expect([created._unsafeUnwrapErr().code, await objectsOf(bed, id)]).toEqual(['Aborted', []]);
  });

  test('leaves alone a claim that only has its name', async () => {
    const id = newId();
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } };
    await bed.namespace.apply({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: nameOf(id) },
      spec,
    });
    expect((await pods().create({ id }))._unsafeUnwrapErr().code).toBe('AlreadyExists');
    expect((await pods().destroy({ id }))._unsafeUnwrapErr().code).toBe('NotFound');
    expect(await objectsOf(bed, id)).toEqual(claim);
  });

  test('refuses a policy, and `idleStopMs` with an ephemeral volume, before it asks the cluster', async () => {
    const kubectl = '/nowhere/kubectl';
    const codes = [
      await pods({ kubectl }).create({ network: { mode: 'deny-all' } }),
      await pods({ kubectl, volume: { ephemeral: true } }).create({ idleStopMs: 1000 }),
      await pods({ kubectl, readable: ['/opt'] }).create(),
      await pods({ kubectl }).create(),
    ].map((result) => result._unsafeUnwrapErr().code);
    expect(codes).toEqual(['Unsupported', 'Unsupported', 'InvalidInput', 'Unavailable']);
  });
});

describe.concurrent('at the edges', { tags: 'thorough' }, () => {
  test('an old handle says that the pod was deleted, and never ends a later sandbox with its id', async () => {
    const old = await unwrap(pods().create());
    const { id } = old;
    const pending = old.exec({ command: 'sleep 600' });
    await bed.namespace.admin('delete', 'pod', nameOf(id));
    expect((await pending)._unsafeUnwrapErr().message).toMatch(/^The pod was deleted/);
    await unwrap(kubernetes().destroy({ id }));
    const later = await unwrap(pods().create({ id }));
    await unwrap(old.stop());
    await unwrap(old.destroy());
    expect([await output(later, 'echo alive'), await objectsOf(bed, id)]).toEqual(['alive\n', both]);
    await unwrap(later.destroy());
  });

  test('a provider and its handles stay with their namespace when the kubeconfig moves on', async () => {
    const kubeconfig = join(bed.namespace.bin, newId());
    const config = JSON.parse(readFileSync(bed.namespace.kubeconfig, 'utf8'));
    writeFileSync(kubeconfig, JSON.stringify(config));
    const provider = pods({ kubeconfig });
    const sandbox = await unwrap(provider.create());
    config.contexts.push({ name: 'other', context: { ...config.contexts[0].context, namespace: 'other' } });
    writeFileSync(kubeconfig, JSON.stringify({ ...config, 'current-context': 'other' }));
    await unwrap(provider.stop({ id: sandbox.id }));
    expect(await objectsOf(bed, sandbox.id)).toEqual(claim);
    await unwrap(sandbox.destroy());
    expect(await objectsOf(bed, sandbox.id)).toEqual([]);
  });

  test('of rivals that ensure one id, one runs the template', async () => {
    const id = newId();
    const template = { prepare: ({ sandbox }) => sandbox.exec({ command: 'echo ran >>log' }) };
    const rivals = await Promise.all([1, 2, 3].map(() => unwrap(pods().ensure({ id, template }))));
    expect(await Promise.all(rivals.map((one) => output(one, 'cat log')))).toEqual(['ran\n', 'ran\n', 'ran\n']);
    await unwrap(kubernetes().destroy({ id }));
  });

  test('an ephemeral volume outlasts a stop, and its loss is named', async () => {
    const sandbox = await unwrap(pods({ volume: { ephemeral: true } }).create());
    const { id } = sandbox;
    await output(sandbox, 'echo work >file');
    await unwrap(sandbox.stop());
    expect(await objectsOf(bed, id)).toEqual(['pod']);
    expect((await pods().create({ id }))._unsafeUnwrapErr().code).toBe('AlreadyExists');
    expect(await objectsOf(bed, id)).toEqual(['pod']);
    const again = await unwrap(kubernetes().resume({ id }));
    expect(await output(again, 'cat file')).toBe('work\n');
    await bed.namespace.admin('patch', 'pod', nameOf(id), '-p', '{"spec":{"activeDeadlineSeconds":1}}');
    await vi.waitFor(async () => expect(await ofPod(id, '.status.phase')).toBe('Failed'), patiently);
    expect((await kubernetes().resume({ id }))._unsafeUnwrapErr().message).toMatch(/its files are gone/);
    await unwrap(kubernetes().destroy({ id }));
  });

  test.for([false, true])('pruning keeps unread work, and saves it once read (ephemeral: %s)', async (ephemeral) => {
    const labels = { task: newId() };
    const workspace = createWorkspace({ source: hostRepository({ path: scene({ 'repo/a': '' }).commit('repo') }) });
    const sandbox = await unwrap(pods({ volume: { ephemeral } }).create({ labels }));
    const { id } = sandbox;
    const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox }));
    await unwrap(checkout.exec({ command: 'echo work >a' }));
    await unwrap(sandbox.stop());
    expect([await outcomes(labels), await outcomes(labels, { includeKept: true })]).toEqual([['kept'], ['unread']]);
    const again = await unwrap(kubernetes().resume({ id }));
    await unwrap(workspace.open({ sessionId: 's', sandbox: again, resume: true }).andThen((one) => one.changes()));
    await unwrap(again.close());
    expect(await outcomes(labels, { includeKept: true, olderThanMs: 3_600_000 })).toEqual([]);
    await vi.waitFor(async () => expect(await outcomes(labels, { includeKept: true })).toEqual(['removed']), patiently);
    expect(JSON.stringify(await unwrap(savedPatches().list()))).toContain(id);
    expect(await objectsOf(bed, id)).toEqual([]);
  });

  test('a resume cancels a removal that has been claimed', async () => {
    const sandbox = await unwrap(pods().create());
    const claimed = await unwrap(internalsOf(sandbox).placement.claimRemoval());
    const again = await unwrap(kubernetes().resume({ id: sandbox.id }));
    expect([await unwrap(claimed.commit()), await output(again, 'echo alive')]).toEqual([false, 'alive\n']);
    await unwrap(again.destroy());
  });

  test('a damaged record is listed, named and can be destroyed', async () => {
    const { id } = await unwrap(pods().create());
    await bed.namespace.admin('annotate', '--overwrite', 'pvc', nameOf(id), 'sandbay/record={');
    expect(await unwrap(kubernetes().list())).toContainEqual({ id, status: 'unreadable' });
    expect((await kubernetes().resume({ id }))._unsafeUnwrapErr().message).toMatch(/sandbay\/record .* is damaged/);
    await unwrap(kubernetes().destroy({ id }));
    expect(await objectsOf(bed, id)).toEqual([]);
  });

  test('a create whose answer is lost goes on with what it has made', async (t) => {
    const loseOnce =
      'case $* in *" create "*/pods*) mkdir "$0.lost" 2>/dev/null && kubectl "$@" >/dev/null && { echo "unexpected EOF" >&2; exit 1; } ;; esac';
    const sandbox = await unwrap(pods({ kubectl: watchedKubectl(t.onTestFinished, loseOnce).path }).create());
    expect(await output(sandbox, 'echo alive')).toBe('alive\n');
    await unwrap(sandbox.destroy());
  });
});

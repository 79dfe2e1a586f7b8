import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { images } from '../../../scripts/fixtures/cluster/bed.ts';
import { useCluster } from '../../../scripts/fixtures/cluster/use.ts';
import { type KubernetesOptions, kubernetes, type Provider, savedPatches, unwrap } from '../../index.ts';
import { newId, objectsOf, output, watchedKubectl } from './fixtures/pods.ts';
import { nameOf } from './manifests/names.ts';

vi.setConfig({ testTimeout: 300_000 });

const pods = (options: KubernetesOptions = {}): Provider => kubernetes({ image: images.full, ...options });
const patiently = { timeout: 90_000, interval: 200 };

/** For `watchedKubectl`: it holds the calls that match, until `release`. */
const holding = (pattern: string): string =>
  `case $* in ${pattern}) : >"$0.held"; until [ -e "$0.go" ] || [ ! -e "$0" ]; do sleep 0.1; done ;; esac`;
const held = ({ path }) => vi.waitFor(() => expect(existsSync(`${path}.held`)).toBe(true), patiently);
const release = ({ path }) => writeFileSync(`${path}.go`, '');

/** A stopped sandbox whose next pod takes that long to start. */
async function slowToResume(seconds: number): Promise<string> {
  const delay = {
    name: 'delay',
    image: images.full,
    command: ['sh', '-c', `[ ! -e /sandbay/slow ] || sleep ${seconds}`],
    volumeMounts: [{ name: 'sandbay', mountPath: '/sandbay' }],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  const sandbox = await unwrap(pods({ podTemplate: { spec: { initContainers: [delay] } } }).create());
  await output(sandbox, 'touch /sandbay/slow');
  await unwrap(sandbox.stop());
  return sandbox.id;
}

describe('callers that differ', { tags: 'thorough' }, () => {
  const bed = useCluster();

  test('a clock that is ahead of the node’s hides no file from a removal', async (t) => {
    const labels = { task: newId() };
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 600_000, shouldAdvanceTime: true });
    t.onTestFinished(() => void vi.useRealTimers());
    const sandbox = await unwrap(pods().create({ labels }));
    await output(sandbox, 'echo work >file');
    await unwrap(sandbox.stop());
    const prune = () => unwrap(kubernetes().prune({ olderThanMs: 0, labels, includeKept: true }));
    await vi.waitFor(async () => expect(await prune()).toMatchObject([{ outcome: 'removed' }]), patiently);
    expect(JSON.stringify(await unwrap(savedPatches().list()))).toContain(sandbox.id);
  });

  test.concurrent('a resume that gives up leaves the pod that a rival works in by then', async (t) => {
    const id = await slowToResume(4);
    const hasty = watchedKubectl(t.onTestFinished, holding('*" delete "*'));
    const failed = kubernetes({ kubectl: hasty.path, readyTimeoutMs: 1000 }).resume({ id });
    await held(hasty);
    const rival = await unwrap(kubernetes().resume({ id }));
    const before = hasty.calls().length;
    release(hasty);
    expect((await failed)._unsafeUnwrapErr().code).toBe('Unavailable');
    await vi.waitFor(() => expect(hasty.calls().length).toBeGreaterThan(before), patiently);
    const deletedAt = await bed.namespace.admin('get', 'pod', nameOf(id), '-o=jsonpath={..deletionTimestamp}');
    expect([deletedAt, await output(rival, 'echo alive')]).toEqual(['', 'alive\n']);
    await unwrap(rival.destroy());
  });

  test.concurrent('an aborted resume leaves no pod that waits', async () => {
    const [id, abort] = [await slowToResume(600), new AbortController()];
    const resumed = await kubernetes({ onWait: () => abort.abort() }).resume({ id, signal: abort.signal });
    expect(resumed._unsafeUnwrapErr().code).toBe('Aborted');
    await vi.waitFor(async () => expect(await objectsOf(bed, id)).toEqual(['persistentvolumeclaim']), patiently);
    await unwrap(kubernetes().destroy({ id }));
  });

  test.concurrent('`readyTimeoutMs` ends a create whose cluster hangs, which is undone later', async (t) => {
    const [id, hanging] = [newId(), watchedKubectl(t.onTestFinished, holding('*" get "*'))];
    const created = await pods({ kubectl: hanging.path, readyTimeoutMs: 1000 }).create({ id });
    expect(created._unsafeUnwrapErr()).toMatchObject({ code: 'Unavailable', details: { reason: 'Overdue' } });
    release(hanging);
    await vi.waitFor(async () => expect(await objectsOf(bed, id)).toEqual([]), patiently);
  });

  test.concurrent('a create with a claim does not hide the ephemeral sandbox that has its id', async (t) => {
    const first = await unwrap(pods({ volume: { ephemeral: true } }).create());
    const { id } = first;
    await output(first, 'echo work >file');
    const late = watchedKubectl(t.onTestFinished, holding('*" create "*/pods*'));
    const second = pods({ kubectl: late.path }).create({ id });
    await held(late);
    expect(await output(await unwrap(kubernetes().resume({ id })), 'cat file')).toBe('work\n');
    release(late);
    expect([(await second)._unsafeUnwrapErr().code, await objectsOf(bed, id)]).toEqual(['AlreadyExists', ['pod']]);
    await unwrap(first.destroy());
  });

  test.concurrent('no caller enters a pod while one that was deleted by force still runs', async () => {
    const sandbox = await unwrap(pods().create());
    const { id } = sandbox;
    await output(sandbox, 'echo work >file');
    const { spec } = JSON.parse(await bed.namespace.admin('get', 'pod', nameOf(id), '-o=json'));
    await unwrap(sandbox.stop());
    // Under another name it is what a slow node keeps: the same processes, which no caller finds.
    await bed.namespace.apply({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'lingering' }, spec });
    await bed.namespace.admin('wait', '--for=condition=Ready', 'pod/lingering', '--timeout=90s');
    const refused = await kubernetes().resume({ id });
    expect(refused._unsafeUnwrapErr().message).toContain('An earlier pod still holds the volume');
    await bed.namespace.admin('delete', 'pod', 'lingering');
    const resumed = await unwrap(kubernetes().resume({ id }));
    expect(await output(resumed, 'cat file')).toBe('work\n');
    await unwrap(resumed.destroy());
  });

  test.concurrent('a pod without Node waits for a caller whose every `exec` is slow', async (t) => {
    // The survey lasts long enough for the pod to see it, and the pod is then empty for longer than it would wait.
    const slow = watchedKubectl(
      t.onTestFinished,
      'case $* in *" exec "*) sleep 6; set -- "$@" -c "sleep 2; exec sh" ;; esac',
    );
    const sandbox = await unwrap(pods({ image: images.noNode, kubectl: slow.path }).create());
    expect(await output(sandbox, 'echo in')).toBe('in\n');
    await unwrap(sandbox.destroy());
  });

  test.concurrent('a kuberc that has `delete` ask first, and gives `get` a format, changes nothing', async (t) => {
    const { path, calls } = watchedKubectl(
      t.onTestFinished,
      'kubectl --kuberc="$0.rc" "$@" || { echo failed $* >>"$0.log"; exit 1; }; exit',
    );
    const defaults = [
      { command: 'delete', options: [{ name: 'interactive', default: 'true' }] },
      { command: 'get', options: [{ name: 'output', default: 'wide' }] },
    ];
    writeFileSync(
      `${path}.rc`,
      JSON.stringify({ apiVersion: 'kubectl.config.k8s.io/v1beta1', kind: 'Preference', defaults }),
    );
    const sandbox = await unwrap(pods({ kubectl: path }).create());
    await unwrap(sandbox.destroy());
    expect(await objectsOf(bed, sandbox.id)).toEqual([]);
    expect(calls().join('\n')).toContain('--interactive=false');
    expect(calls().join('\n')).not.toMatch(/^failed .* get --raw/m);
  });
});

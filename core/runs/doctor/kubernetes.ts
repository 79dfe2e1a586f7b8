import look from '../../places/container/inside/look.sh.ts';
import { Kubectl, rawGet } from '../../places/kubernetes/cluster/kubectl.ts';
import role from '../../places/kubernetes/manifests/role.json' with { type: 'json' };
import { quote } from '../../places/kubernetes/trouble/objects.ts';
import { attempt, unwrap } from '../../support/errors/result.ts';
import type { KubernetesOptions, Provider } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { type Finding, failedFinding } from './findings.ts';
import { programFindings } from './image.ts';

const where = 'target';

async function clusterFinding(kubectl: Kubectl): Promise<Finding> {
  const { gitVersion } = JSON.parse(await kubectl.ask(rawGet('/version')));
  const detail = `Kubernetes ${quote(gitVersion)}, namespace ${quote(kubectl.namespace)}`;
  return { where, name: 'cluster', status: 'ok', detail };
}

/** Every account may ask what it is allowed. */
async function permissionsFinding(kubectl: Kubectl): Promise<Finding> {
  const wanted = role.rules.flatMap(({ resources, verbs }) =>
    resources.flatMap((path) => verbs.map((verb) => ({ path, verb }))),
  );
  const items = wanted.map(({ path, verb }) => {
    const [resource, subresource] = path.split('/');
    const resourceAttributes = { namespace: kubectl.namespace, verb, resource, subresource };
    return { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectAccessReview', spec: { resourceAttributes } };
  });
  const review = ['create', '--validate=false', '-f', '-', '-o', 'jsonpath={.status.allowed}{" "}'];
  const stdin = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  const answers = (await kubectl.ask(review, { stdin })).split(' ');
  const lacking = wanted.filter((_, at) => answers[at] !== 'true');
  const name = 'permissions';
  if (lacking.length === 0) return { where, name, status: 'ok', detail: 'all of the Role' };
  const lines = Object.entries(Object.groupBy(lacking, ({ path }) => path)).map(
    ([path, some = []]) => `Not allowed on ${path}: ${some.map(({ verb }) => verb).join(', ')}.`,
  );
  const remedy = 'Check the namespace’s name, and bind the Role of docs/kubernetes.md to your account there.';
  // Events only explain why a pod does not start.
  const status = lacking.every(({ path }) => path === 'events') ? 'limited' : 'missing';
  return { where, name, status, detail: lines.join('\n'), remedy };
}

/** Only a real sandbox meets admission, quotas, the scheduler, storage and the registry. */
async function podFindings(provider: Provider, image: string): Promise<Finding[]> {
  await using sandbox = await unwrap(provider.create({ labels: { 'made-by': 'sandbay-doctor' } }));
  const { stdout } = await unwrap(sandbox.exec(own({ argv: ['/bin/sh', '-c', look] })));
  const network: Finding = sandbox.capabilities.networkPolicy
    ? { where, name: 'network', status: 'ok', detail: 'a jail in the pod enforces the policy' }
    : {
        where,
        name: 'network',
        status: 'limited',
        detail: 'A pod has the cluster’s network, and --secret does not work.',
        remedy: 'Accept that with --network allow-all, or add --isolate.',
      };
  return [{ where, name: 'pod', status: 'ok', detail: image }, ...programFindings(stdout), network];
}

export async function kubernetesFindings(provider: Provider, options: KubernetesOptions): Promise<Finding[]> {
  const reached = await attempt(async () => {
    const kubectl = await Kubectl.settle(options, undefined);
    return [await clusterFinding(kubectl), await permissionsFinding(kubectl)];
  });
  if (reached.isErr()) return [failedFinding(where, 'cluster', reached.error)];
  if (reached.value.some(({ status }) => status === 'missing')) return reached.value;
  const { image } = options;
  const ofPod = await attempt(async () => (image === undefined ? [] : podFindings(provider, image)));
  return [...reached.value, ...(ofPod.isOk() ? ofPod.value : [failedFinding(where, 'pod', ofPod.error)])];
}

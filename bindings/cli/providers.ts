import { resolve } from 'node:path';
import {
  type Check,
  coder,
  coderCheck,
  commandLine,
  container,
  containerCheck,
  copiesCheck,
  type Entry,
  entriesOf,
  isolationCheck,
  kubernetes,
  kubernetesCheck,
  lastOf,
  layersCheck,
  local,
  native,
  type Plan,
  type Provider,
  readImage,
  SandboxError,
  ssh,
  sshCheck,
  storeCheck,
  thisMachine,
  type WallOptions,
  wallsHere,
  wallsThere,
} from '../../core/command-kit.ts';
import { parseSshAddress, sshForm } from './address.ts';
import type { Arguments } from './arguments.ts';
import { clusterFlags, clusterForm, podOptionsFrom, refuseMisplacedFlags, tellWait } from './cluster.ts';
import { allowsContainer, containerForms, engineIn, imageEntries, isOnCluster, refuseJailFlags } from './container.ts';
import { needsJail, usageError } from './flags.ts';
import { pullPrinter } from './pulls.ts';

interface Place {
  readonly provider: Provider;
  /** What `doctor` runs for it. */
  readonly checks: readonly Check[];
}

interface PlaceOptions extends WallOptions {
  readonly directory: string | undefined;
  readonly isolate?: boolean;
}

interface Choice {
  /** How to write it. */
  readonly form: string;
  readonly pattern: RegExp;
  readonly make: (on: string, options: PlaceOptions) => Place;
}

const withoutJail =
  'To run in a container, add --on docker://node:24, or --on podman:// with an image. To run with no isolation, add --on local.';

/** Nothing falls back: where there is no jail, the error tells what else to ask for. */
function jailedPlace(provider: Provider, { directory, cgroup }: PlaceOptions): Place {
  const isolation = isolationCheck(withoutJail, cgroup);
  const explain = async (error: SandboxError): Promise<SandboxError> =>
    error.code === 'Unavailable' && (await isolation())[0]?.status === 'missing'
      ? new SandboxError(error.code, `${error.message}\n${withoutJail}`)
      : error;
  return {
    provider: { ...provider, create: (input) => provider.create(input).mapErr(explain) },
    checks: [isolation, copiesCheck, layersCheck(directory), storeCheck('caller', provider)],
  };
}

const choices: readonly Choice[] = [
  { form: 'native', pattern: /^native$/i, make: (_, options) => jailedPlace(native(options), options) },
  {
    form: 'local',
    pattern: /^local$/i,
    make: (_, options) => {
      const provider = local(options);
      return { provider, checks: [storeCheck('caller', provider)] };
    },
  },
  {
    form: sshForm,
    pattern: /^ssh:\/\//i,
    make: (on, given) => {
      const options = { ...parseSshAddress(on), ...given };
      const provider = ssh(options);
      return { provider, checks: [sshCheck(provider, options)] };
    },
  },
  {
    form: 'coder://workspace',
    pattern: /^coder:\/\/[^/]/i,
    make: (on, options) => {
      const workspace = on.slice('coder://'.length).replace(/\/$/, '');
      const provider = coder({ workspace, ...options });
      return { provider, checks: [coderCheck(provider, workspace, options.cgroup)] };
    },
  },
];

/** With a plan, a sandbox is to be made. Without `--on`, it still finds the other kinds on this machine. */
function containerPlace(args: Arguments, given: Entry | undefined, plan: Pick<Plan, 'entries'> | undefined): Place {
  const [directory, engine, image] = [args.value('directory'), engineIn(args), given && readImage(given)];
  refuseJailFlags(args, plan?.entries ?? []);
  if (plan && image === undefined) {
    throw usageError(`A new container needs an image. Write --on ${engine}://node:24, or put "image" in sandbay.json.`);
  }
  // Only here, since a subscriber costs every sandbox a little.
  const provider = container({ image, engine, directory, onPull: pullPrinter() });
  return {
    provider: engine ? provider : thisMachine(directory, {}, provider),
    checks: [containerCheck({ engine, image }), storeCheck('caller', provider)],
  };
}

function clusterPlace(args: Arguments, given: Entry | undefined, plan: Pick<Plan, 'entries'> | undefined): Place {
  if (plan && !given)
    throw usageError('A new pod needs an image. Write --on k8s://node:24, or put "image" in sandbay.json.');
  const options = {
    ...podOptionsFrom(args),
    ...(args.has('isolate') && { isolate: true, ...wallsThere(plan?.entries ?? []) }),
    image: given && readImage(given),
    namespace: args.value('namespace'),
    context: args.value('context'),
  };
  const provider = kubernetes({ ...options, onWait: tellWait });
  return { provider, checks: [kubernetesCheck(provider, options)] };
}

export function choosePlace(args: Arguments, plan?: Pick<Plan, 'entries'>): Place {
  refuseMisplacedFlags(args);
  const [directory, isolate, entries] = [args.value('directory'), args.has('isolate'), plan?.entries ?? []];
  const image = lastOf(plan ? entries : imageEntries(args), 'image');
  if (image && !allowsContainer(args))
    throw usageError(`${image.label} asks for a container. Drop it, or drop --${args.has('on') ? 'on' : 'isolate'}.`);
  if (isOnCluster(args)) return clusterPlace(args, image, plan);
  if (image ?? engineIn(args)) return containerPlace(args, image, plan);
  const on = args.value('on') ?? (isolate ? 'native' : undefined);
  const cgroup = args.value('cgroup');
  if (on === undefined)
    return jailedPlace(thisMachine(directory, { cgroup, ...wallsHere(entries) }), { directory, cgroup });
  const choice = choices.find(({ pattern }) => pattern.test(on));
  const forms = [...choices.map(({ form }) => form), clusterForm, ...containerForms];
  if (!choice) throw usageError(`--on must be ${forms.join(' or ')}, but got "${on}".`);
  if (choice.form === 'native') return choice.make(on, { directory, cgroup, ...wallsHere(entries) });
  if (isolate && choice.form === 'local') throw usageError('--on local isolates nothing. Drop it, or drop --isolate.');
  if (isolate) return choice.make(on, { directory, isolate, cgroup, ...wallsThere(entries) });
  const [wall] = entriesOf(entries, 'readable', 'writable', 'storage');
  if (wall) throw needsJail(wall);
  if (cgroup !== undefined) throw needsJail({ label: '--cgroup' });
  return choice.make(on, { directory });
}

/** The flags that reach the same sandboxes as this run. The record of a container or a pod names its image. */
export const placeFlags = (args: Arguments): string[] => [
  ...(engineIn(args) ? [] : args.all('on').flatMap((text) => ['--on', isOnCluster(args) ? 'k8s' : text])),
  ...(['directory', ...clusterFlags] as const).flatMap((flag) => args.all(flag).flatMap((text) => [`--${flag}`, text])),
  ...(args.has('isolate') ? ['--isolate'] : []),
];

/** The same for two runs that reach the same sandboxes. Without `--on`, a run finds every kind on this machine. */
export function placeNames(args: Arguments): string[] {
  if (isOnCluster(args)) return ['k8s', ...clusterFlags.map((flag) => args.value(flag) ?? '')];
  const [on = 'native', directory = ''] = [args.value('on'), args.value('directory')];
  return engineIn(args) || /^(native|local)$/i.test(on) ? [directory && resolve(directory)] : [on, directory];
}

/** A line to paste, which reaches the same sandboxes as this run. */
export function suggest(args: Arguments, ...words: string[]): string {
  return `\`${commandLine(['sandbay', ...words, ...placeFlags(args)])}\``;
}

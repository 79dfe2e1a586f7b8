import { join, resolve } from 'node:path';
import {
  checkAsked,
  type Entry,
  isRemoteUrl,
  lastOf,
  locateProject,
  type Mode,
  merge,
  messageOf,
  type Plan,
  type PlanKey,
  type ProgramPlan,
  type Project,
  planFlags,
  readProjectFile,
  SandboxError,
  settle,
  settleProgram,
  stillStanding,
} from '../../core/command-kit.ts';
import { listed } from './answer.ts';
import type { Arguments } from './arguments.ts';
import { lessClusterNetwork } from './cluster.ts';
import { allowsContainer, imageEntries } from './container.ts';
import { isPlanFlag, needsJail, usageError } from './flags.ts';
import { setupFailure } from './setup.ts';
import { tell } from './terminal.ts';
import { requireTrust } from './trust.ts';

const policyFlags = ['allow-host', 'allow-cidr', 'deny-cidr', 'network'] as const;

/** The flags that say how a new sandbox and its checkout are made. */
export const newSandboxFlags = [
  'repo',
  'no-config',
  'image',
  'ref',
  'dirty',
  'include',
  'lfs-pointers',
  'setup',
  'setup-env',
  'readable',
  'writable',
  'storage',
  'limit',
  'cgroup',
  'pod',
  ...policyFlags,
] as const;

export const agentFlags = ['agent', 'agent-arg', 'agent-preset'] as const;

/** `--include` starts from the folder that was named in the project, and any other path from the caller's. */
const flagEntries = (args: Arguments, project?: Project): Entry[] =>
  Object.keys(planFlags)
    .filter(isPlanFlag)
    .flatMap((flag) => {
      const base = flag === 'include' && project ? join(project.top, project.subfolder) : resolve();
      return args.all(flag).map((text) => ({ key: planFlags[flag].key, text, label: `--${flag}`, base }));
    });

/** For a sandbox that exists, which no project file bears on. */
export const programPlanFrom = (args: Arguments): ProgramPlan => settleProgram(flagEntries(args));

/** A flag that names another kind of place wins over the file's image. */
function lessOutrankedImage(filed: readonly Entry[], args: Arguments): readonly Entry[] {
  const image = lastOf(filed, 'image');
  if (!image || allowsContainer(args)) return filed;
  tell(`${image.label} is passed over, since --${args.has('on') ? 'on' : 'isolate'} asks for no container.`);
  return filed.filter((entry) => entry !== image);
}

/** The flags over the project file. `mayAsk` is false where stdin is not the user's. */
export async function planFrom(args: Arguments, mayAsk: boolean): Promise<Plan> {
  const repo = args.value('repo') ?? '.';
  if (isRemoteUrl(repo)) return settle(lessClusterNetwork([...flagEntries(args), ...imageEntries(args)], args), repo);
  const project = await locateProject(repo);
  const file = args.has('no-config') ? undefined : await readProjectFile(project);
  if (file) await requireTrust(file, args, mayAsk);
  const flags = [...flagEntries(args, project), ...imageEntries(args)];
  const filed = stillStanding(file?.entries ?? [], flags, args.takes('agent') ? args.argv : undefined);
  return settle(lessClusterNetwork(merge(lessOutrankedImage(filed, args), flags), args), project);
}

/** The image that a run would use. Looking into it runs it, so a project file's must be trusted first. */
export async function imageToCheck(args: Arguments): Promise<Entry | undefined> {
  const [flagged, repo] = [lastOf([...flagEntries(args), ...imageEntries(args)], 'image'), args.value('repo') ?? '.'];
  if (flagged || args.has('no-config') || !allowsContainer(args) || isRemoteUrl(repo)) return flagged;
  // A project file that is broken, or a missing git, must not keep `doctor` from its own findings.
  const file = await locateProject(repo)
    .then(readProjectFile)
    .catch((error) => tell(messageOf(error)));
  const image = file ? lastOf(file.entries, 'image') : undefined;
  if (file && image) await requireTrust(file, args, true);
  return image;
}

/** Refuses words after `--` that do not say what to run, and tells what a user of an agent would not expect. */
export async function checkProgram(args: Arguments, plan: Pick<Plan, 'agent'>, mode: Mode): Promise<void> {
  checkAsked(plan, { words: args.argv, mode });
  if (!plan.agent) return;
  for (const [reason, paths] of (await plan.agent.belongings()).leftOut) {
    tell(`Left out of the agent’s HOME, as it ${reason}: ${listed(paths, 3)}`);
  }
}

export async function tellLeftOut(plan: Plan): Promise<void> {
  const paths = await plan.leftOut();
  if (paths.length === 0) return;
  tell(`The checkout leaves out your uncommitted changes to ${listed(paths, 3)}. To start from them, add --dirty.`);
}

const enforced: readonly PlanKey[] = ['secrets', 'allowHosts', 'allowCidrs', 'denyCidrs', 'network'];

const flagByField: Readonly<Record<string, string>> = { id: '--id', path: '--repo', url: '--repo' };

/** Puts the library's refusal in terms of what the user wrote. */
export function blame(error: SandboxError, { entries }: ProgramPlan): SandboxError {
  const { capability, field = '', kept } = error.details;
  if (kept !== undefined) return error;
  if (error.code === 'TemplateFailed') return setupFailure(error);
  const [given] = enforced.flatMap((key) => entries.filter((entry) => entry.key === key));
  // An image that cannot run the proxy has its own remedy.
  if (given && field !== 'image' && (capability === 'networkPolicy' || capability === 'brokering'))
    return needsJail(given, error);
  const limit = entries.find(({ key }) => key === 'limits');
  if (limit && (capability === 'limits' || field === 'limits.processes'))
    return new SandboxError(error.code, `${limit.label} is not usable. ${error.message} Nothing was run.`, {
      cause: error,
    });
  const label = flagByField[field] ?? entries.findLast(({ key }) => key === field)?.label;
  return error.code === 'InvalidInput' && label ? usageError(`${label} is not usable. ${error.message}`) : error;
}

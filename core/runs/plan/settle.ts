import { relative } from 'node:path';
import { createWorkspace, gitRepository, hostRepository, workingTree } from '../../index.ts';
import type { ResourceLimits, Workspace, WorkspaceSource } from '../../support/generated/types.ts';
import type { Access } from '../access.ts';
import { type Agent, settleAgent } from '../agents/settle.ts';
import { readSecret, type Secret } from '../secrets.ts';
import { type Entry, entriesOf, lastOf, refusal } from './entries.ts';
import { type Project, uncommittedPaths } from './project.ts';
import {
  checkEntries,
  type Ports,
  readHostRule,
  readLimits,
  readMode,
  readPath,
  readPorts,
  readRange,
  readSecretUse,
  readTimeout,
  readVariable,
} from './values.ts';

/** What the entries say of a program, in a new sandbox or a kept one. */
export interface ProgramPlan extends Ports {
  readonly entries: readonly Entry[];
  readonly env: Record<string, string>;
  readonly access: Access;
  readonly timeoutMs: number | undefined;
}

/** A plan with all that it names on this machine looked up. */
export interface Plan extends ProgramPlan {
  readonly workspace: Workspace;
  /** Its top folder on this machine, or its URL. */
  readonly repository: string;
  readonly hasSetup: boolean;
  readonly agent: Agent | undefined;
  /** Where the program starts, relative to the checkout. */
  readonly subfolder: string;
  readonly formats: boolean;
  readonly limits: ResourceLimits;
  /** The paths whose uncommitted changes the checkout lacks, unless the user has asked for another start. */
  leftOut(): Promise<string[]>;
}

function variables(entries: readonly Entry[]): Record<string, string> {
  return Object.fromEntries(
    entries.map((entry) => {
      const { name, value = Object.hasOwn(process.env, name) ? process.env[name] : undefined } = readVariable(entry);
      if (value !== undefined) return [name, value];
      throw refusal(entry, `${name} passes your own ${name}, which is not set. Export it, or write ${name}=value.`);
    }),
  );
}

function secretOf(entry: Entry): Secret {
  const secret = readSecret(readSecretUse(entry), process.env);
  if (secret.isErr()) throw secret.error;
  return secret.value;
}

export function settleProgram(entries: readonly Entry[]): ProgramPlan {
  checkEntries(entries);
  const [network, timeout] = [lastOf(entries, 'network'), lastOf(entries, 'timeout')];
  return {
    entries,
    ...readPorts(entries),
    env: variables(entriesOf(entries, 'env')),
    timeoutMs: timeout && readTimeout(timeout),
    access: {
      mode: network && readMode(network),
      allowedHosts: entriesOf(entries, 'allowHosts').map(readHostRule),
      allowedCIDRs: entriesOf(entries, 'allowCidrs').map(readRange),
      deniedCIDRs: entriesOf(entries, 'denyCidrs').map(readRange),
      secrets: entriesOf(entries, 'secrets').map(secretOf),
    },
  };
}

/** The paths of `include`, relative to the project's top. */
export const includedBy = (entries: readonly Entry[], top: string): string[] =>
  entriesOf(entries, 'include').map((entry) => relative(top, readPath(entry)) || '.');

export function sourceOf(entries: readonly Entry[], repository: Project | string, include: string[]): WorkspaceSource {
  const ref = lastOf(entries, 'ref')?.text;
  const lfs = lastOf(entries, 'lfsPointers') && 'pointers';
  if (typeof repository !== 'string') {
    const path = repository.top;
    return lastOf(entries, 'dirty') ? workingTree({ path, include, lfs }) : hostRepository({ path, ref, include, lfs });
  }
  const [needsFolder] = entriesOf(entries, 'dirty', 'include');
  if (needsFolder) throw refusal(needsFolder, 'needs a folder, but --repo is a URL. Drop one.');
  return gitRepository({ url: repository, ref, lfs });
}

/** `repository` is a project on this machine, or a URL. */
export function settle(given: readonly Entry[], repository: Project | string): Plan {
  checkEntries(given);
  const { agent, entries } = settleAgent(given);
  const program = settleProgram(entries);
  const project = typeof repository === 'string' ? undefined : repository;
  const top = project?.top ?? '';
  const include = includedBy(entries, top);
  const setup = entriesOf(entries, 'setup').map(({ text }) => text);
  const setupEnv = variables(entriesOf(entries, 'setupEnv'));
  const startsFromHead = project?.hasWorkTree && entriesOf(entries, 'dirty', 'ref').length === 0;
  return {
    ...program,
    workspace: createWorkspace({ source: sourceOf(entries, repository, include), setup, setupEnv }),
    repository: typeof repository === 'string' ? repository : repository.top,
    hasSetup: setup.length > 0,
    agent,
    subfolder: project?.subfolder ?? '',
    formats: lastOf(entries, 'formatter') !== undefined,
    limits: readLimits(entries),
    leftOut: async () => (startsFromHead ? uncommittedPaths(project, include) : []),
  };
}

import {
  type DirectoryEntry,
  type FileStat,
  type Jobs,
  type LinePage,
  type Sandbox,
  SandboxError,
} from '../../../core/kit.ts';
import { providerName, settle, settleFound, settleOrUndefined } from '../runtime.ts';
import type { BackendEntry, BackendPage, BackendStat, WorkspaceBackend } from './contract.ts';

export type { Jobs };

type Member<Name extends keyof WorkspaceBackend> = (sandbox: Sandbox, jobs: Jobs) => WorkspaceBackend[Name];

const fileOrDir = (type: FileStat['type']): BackendStat['type'] => (type === 'directory' ? 'dir' : 'file');

export const toBackendStat = ({ type, size, mtimeMs }: FileStat): BackendStat => ({
  type: fileOrDir(type),
  size,
  mtimeMs,
});

export const toBackendEntries = (entries: readonly DirectoryEntry[]): BackendEntry[] =>
  entries.map(({ name, type }) => ({ name, type: type === 'symlink' ? 'link' : fileOrDir(type) }));

/** To TanStack, an empty file has one empty line. */
export const toBackendPage = ({ head, size, lines, total }: LinePage): BackendPage =>
  total === 0 ? { head, size, lines: [''], total: 1 } : { head, size, lines: [...lines], total };

/** A dangling link fails: taken for a free path, a write through it could land anywhere. */
export const backendRealpath: Member<'realpath'> = (sandbox) => async (path, options) => {
  const input = { path, signal: options?.signal };
  const resolved = await settleOrUndefined(sandbox.realpath(input));
  if (resolved !== undefined || !(await settleFound(sandbox.stat({ ...input, follow: false })))) return resolved;
  const message = `Cannot resolve ${path}: it is a link to something that does not exist.`;
  throw new SandboxError('NotFound', message, { operation: 'realpath' });
};

export const backendExec: Member<'exec'> =
  (_sandbox, jobs) =>
  (command, { cwd, env, timeoutMs, signal, onStart } = {}) =>
    settle(jobs.run({ command, cwd, env, signal, timeoutMs: timeoutMs === 0 ? undefined : timeoutMs }, onStart));

export const backendSpawn: Member<'spawn'> =
  (_sandbox, jobs) =>
  (command, { cwd, env, onOutput } = {}) => {
    const job = jobs.background({ command, cwd, env }, onOutput);
    return {
      jobId: job.id,
      wait: async () => ({ exitCode: await job.exitCode }),
      kill: () => void job.kill(),
      output: job.output,
    };
  };

export const backendBinding: Member<'binding'> = (sandbox) => () => ({
  kind: 'sandbox',
  provider: providerName(sandbox.provider),
  sandboxId: sandbox.id,
});

export const backendClose: Member<'close'> = (_sandbox, jobs) => (input) =>
  settle(input.reason === 'moved' ? jobs.releaseAll() : jobs.killAll());

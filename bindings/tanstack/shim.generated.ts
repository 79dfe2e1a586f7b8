// Generated from spec/ and bindings/tanstack/mapping.ts by `npm run generate`. Do not edit.

import type * as sandbay from '../../core/kit.ts';
import type {
  HandleFs,
  HandleProcess,
  SandboxEnv,
  SandboxGit,
  SandboxHandle,
  SandboxPorts,
  SandboxProvider,
  SpawnHandle,
  SpawnStdin,
  WorkspaceBackend,
} from './framework.ts';
import type { HandleState, ProviderState } from './state.ts';
import {
  type Jobs,
  backendBinding,
  backendClose,
  backendExec,
  backendRealpath,
  backendSpawn,
  toBackendEntries,
  toBackendPage,
  toBackendStat,
} from './backend/members.ts';
import { connectPort, destroyHandle, handleId, setVariables, toCapabilities } from './handle.ts';
import { createHandle, destroyById, providerCapabilities, resumeHandle } from './provider.ts';
import {
  decodeChunks,
  decodeText,
  providerName,
  settle,
  settleFound,
  settleOrUndefined,
  toDirectory,
  toPath,
  toPathStat,
  toSignalName,
} from './runtime.ts';
import { forkHandle, restoreHandle, takeSnapshot } from './copies.ts';
import { fsList, fsWatch, fsWrite } from './files.ts';
import { gitAdd, gitBranch, gitClone, gitCommit, gitPull, gitPush, gitStatus } from './git.ts';

export function backendShim(sandbox: sandbay.Sandbox, context: Jobs): WorkspaceBackend {
  return {
    shell: 'sh',
    root: sandbox.root,
    readFile: (path, options) => settle(sandbox.readFile({ path, signal: options?.signal })),
    readLines: (path, options) =>
      settle(
        sandbox
          .readLines({ path, signal: options.signal, offset: options.offset, limit: options.limit })
          .map(toBackendPage),
      ),
    writeFile: (path, data, options) => settle(sandbox.writeFile({ path, signal: options?.signal, content: data })),
    remove: (path, options) => settle(sandbox.remove({ path, signal: options?.signal })),
    stat: (path, options) => settleOrUndefined(sandbox.stat({ path, signal: options?.signal }).map(toBackendStat)),
    realpath: backendRealpath(sandbox, context),
    readdir: (path, options) => settle(sandbox.listDirectory({ path, signal: options?.signal }).map(toBackendEntries)),
    exec: backendExec(sandbox, context),
    spawn: backendSpawn(sandbox, context),
    killJob: (jobId) => settle(sandbox.killProcess({ id: jobId })),
    binding: backendBinding(sandbox, context),
    close: backendClose(sandbox, context),
  };
}

export function providerShim(provider: sandbay.Provider, context: ProviderState): SandboxProvider {
  return {
    name: providerName(provider.name),
    capabilities: providerCapabilities(provider),
    create: createHandle(provider, context),
    resume: resumeHandle(provider, context),
    destroy: destroyById(provider, context),
    restoreSnapshot: restoreHandle(provider, context),
  };
}

export function handleShim(sandbox: sandbay.Sandbox, context: HandleState): SandboxHandle {
  return {
    id: handleId(sandbox, context),
    provider: providerName(sandbox.provider),
    workspaceRoot: sandbox.root,
    capabilities: toCapabilities(sandbox.capabilities),
    fs: fsShim(sandbox),
    git: gitShim(sandbox),
    process: processShim(sandbox),
    ports: portsShim(sandbox, context),
    env: envShim(sandbox, context),
    destroy: destroyHandle(sandbox, context),
    ...(sandbox.capabilities.snapshots && { snapshot: (label) => settle(takeSnapshot(sandbox, { label })) }),
    ...(sandbox.capabilities.snapshots && { fork: () => settle(forkHandle(sandbox, {}, context)) }),
  };
}

export function fsShim(sandbox: sandbay.Sandbox): HandleFs {
  return {
    read: (path) => settle(sandbox.readFile({ path: toPath(path) }).map(decodeText)),
    readBytes: (path) => settle(sandbox.readFile({ path: toPath(path) })),
    write: (path, data) => settle(fsWrite(sandbox, { path: toPath(path), content: data })),
    list: fsList(sandbox),
    mkdir: (path) => settle(sandbox.makeDirectory({ path: toPath(path), recursive: true })),
    remove: (path) => settle(sandbox.remove({ path: toPath(path), recursive: true, force: true })),
    rename: (from, to) => settle(sandbox.rename({ from: toPath(from), to: toPath(to) })),
    exists: (path) => settleFound(sandbox.stat({ path: toPath(path) })),
    lstat: (path) => settleOrUndefined(sandbox.stat({ path: toPath(path), follow: false }).map(toPathStat)),
    ...(sandbox.capabilities.watch && { watch: fsWatch(sandbox) }),
  };
}

export function gitShim(sandbox: sandbay.Sandbox): SandboxGit {
  return {
    clone: gitClone(sandbox),
    status: gitStatus(sandbox),
    add: gitAdd(sandbox),
    commit: gitCommit(sandbox),
    push: gitPush(sandbox),
    pull: gitPull(sandbox),
    branch: gitBranch(sandbox),
  };
}

export function processShim(sandbox: sandbay.Sandbox): HandleProcess {
  return {
    exec: (command, options) =>
      settle(
        sandbox
          .exec({ command, cwd: toDirectory(options?.cwd), env: options?.env, signal: options?.signal })
          .map(({ exitCode, stdout, stderr }) => ({ exitCode, stdout, stderr })),
      ),
    spawn: (command, options) =>
      settle(
        sandbox
          .spawn({ command, cwd: toDirectory(options?.cwd), env: options?.env, signal: options?.signal })
          .map(spawnShim),
      ),
  };
}

export function portsShim(sandbox: sandbay.Sandbox, context: HandleState): SandboxPorts {
  return {
    connect: connectPort(sandbox, context),
  };
}

export function envShim(sandbox: sandbay.Sandbox, context: HandleState): SandboxEnv {
  return {
    set: setVariables(sandbox, context),
  };
}

export function spawnShim(sandboxProcess: sandbay.SandboxProcess): SpawnHandle {
  return {
    pid: sandboxProcess.pid,
    stdout: decodeChunks(sandboxProcess.stdout),
    stderr: decodeChunks(sandboxProcess.stderr),
    stdin: stdinShim(sandboxProcess),
    wait: () => settle(sandboxProcess.wait({}).map(({ exitCode }) => exitCode)),
    kill: (signal) => settle(sandboxProcess.kill({ killSignal: toSignalName(signal) })),
  };
}

export function stdinShim(sandboxProcess: sandbay.SandboxProcess): SpawnStdin {
  return {
    write: (data) => settle(sandboxProcess.write({ content: data })),
    end: () => settle(sandboxProcess.closeStdin({})),
  };
}

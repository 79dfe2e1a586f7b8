// Generated from spec/ and bindings/ai-sdk/mapping.ts by `npm run generate`. Do not edit.

import type * as sandbay from '../../core/kit.ts';
import type { HarnessProcess, NetworkSession, SessionProvider, ToolSession } from './framework.ts';
import { type ProviderState, createSession, resumeSession } from './provider-members.ts';
import { type SessionState, choosePorts, describe, openPort, ports, restricted } from './session-members.ts';
import { type Shims, run, spawn } from './commands.ts';
import { deleteFile, listEntries, toStat } from './entries.ts';
import { providerId, settle, settleOrNull } from './runtime.ts';
import { readText, writeText } from './text-files.ts';

export function providerShim(provider: sandbay.Provider, context: ProviderState): SessionProvider {
  return {
    specificationVersion: 'harness-sandbox-v1',
    providerId: providerId(provider.name),
    createSession: createSession(provider, context),
    resumeSession: resumeSession(provider, context),
  };
}

export function restrictedShim(sandbox: sandbay.Sandbox, context: Shims): ToolSession {
  return {
    description: describe(sandbox),
    readFile: (options) => settleOrNull(sandbox.readStream({ path: options.path, signal: options.abortSignal })),
    readBinaryFile: (options) => settleOrNull(sandbox.readFile({ path: options.path, signal: options.abortSignal })),
    readTextFile: (options) =>
      settleOrNull(
        readText(sandbox, {
          path: options.path,
          signal: options.abortSignal,
          encoding: options.encoding,
          startLine: options.startLine,
          endLine: options.endLine,
        }),
      ),
    writeFile: (options) =>
      settle(sandbox.writeFile({ path: options.path, signal: options.abortSignal, content: options.content })),
    writeBinaryFile: (options) =>
      settle(sandbox.writeFile({ path: options.path, signal: options.abortSignal, content: options.content })),
    writeTextFile: (options) =>
      settle(
        writeText(sandbox, {
          path: options.path,
          signal: options.abortSignal,
          content: options.content,
          encoding: options.encoding,
        }),
      ),
    stat: (options) => settleOrNull(sandbox.stat({ path: options.path, signal: options.abortSignal }).map(toStat)),
    listDirectory: (options) => settle(listEntries(sandbox, { path: options.path, signal: options.abortSignal })),
    deleteFile: (options) => settle(deleteFile(sandbox, { path: options.path, signal: options.abortSignal })),
    run: run(sandbox),
    spawn: spawn(sandbox, context),
  };
}

export function sessionShim(sandbox: sandbay.Sandbox, context: SessionState): NetworkSession {
  return {
    ...restrictedShim(sandbox, context),
    id: sandbox.id,
    defaultWorkingDirectory: sandbox.root,
    get ports() {
      return ports(sandbox, context);
    },
    ...(sandbox.capabilities.ports && {
      setPorts: (ports, options) => settle(choosePorts(sandbox, { ports, signal: options?.abortSignal }, context)),
    }),
    getPortEndpoint: (options) =>
      settle(
        openPort(sandbox, { port: options.port, protocol: options.protocol }, context).map(({ url }) => ({ url })),
      ),
    getPortUrl: (options) =>
      settle(openPort(sandbox, { port: options.port, protocol: options.protocol }, context).map(({ url }) => url)),
    stop: () => settle(sandbox.stop({})),
    destroy: () => settle(sandbox.destroy({})),
    setNetworkPolicy: (policy) => settle(sandbox.setNetworkPolicy({ policy })),
    ...(sandbox.capabilities.brokering && {
      setRequestTransformations: (transformations) => settle(sandbox.setRequestTransformations({ transformations })),
    }),
    ...(sandbox.capabilities.brokering && {
      addRequestTransformations: (transformations) => settle(sandbox.addRequestTransformations({ transformations })),
    }),
    restricted: restricted(sandbox, context),
  };
}

export function processShim(sandboxProcess: sandbay.SandboxProcess): HarnessProcess {
  return {
    pid: sandboxProcess.pid,
    stdout: sandboxProcess.stdout,
    stderr: sandboxProcess.stderr,
    wait: () => settle(sandboxProcess.wait({}).map(({ exitCode }) => ({ exitCode }))),
    kill: () => settle(sandboxProcess.kill({})),
  };
}

/** One session’s files in a sandbox. */
export interface HarnessCheckout {
  /** Names the session. Any text will do. */
  readonly sessionId: string;
  /** Its absolute path in the sandbox. */
  readonly directory: string;
  /** The branch that it started on. */
  readonly branch: string;
  /** The commit that it, or its first repository, stands on. Only `update` moves it. */
  readonly base: string;
  /** Each of its repositories. */
  readonly repositories: readonly HarnessRepositoryCheckout[];
  /** The original, for Sandbay’s other entry points. */
  readonly handle: sandbay.Checkout;
  /** Runs a command as the sandbox’s `exec` does, in the checkout. */
  exec(input: sandbay.CheckoutExecInput): Promise<sandbay.ExecResult>;
  /** Starts a command as the sandbox’s `spawn` does, in the checkout. */
  spawn(input: sandbay.CheckoutSpawnInput): Promise<HarnessCheckoutProcess>;
  /** Reads a file as the sandbox’s `readFile` does. */
  readFile(input: sandbay.CheckoutReadFileInput): Promise<Uint8Array>;
  /** Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch. */
  writeFile(input: sandbay.CheckoutWriteFileInput): Promise<void>;
  /** Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ. */
  changes(input?: sandbay.CheckoutChangesInput): Promise<Uint8Array>;
  /** Lists the files in that patch. This does not count as reading the changes. */
  changedFiles(input?: sandbay.CheckoutChangedFilesInput): Promise<readonly sandbay.ChangedFile[]>;
  /** Writes a file whose path stays out of every patch, whether or not the repository tracks it. */
  writeLocalFile(input: sandbay.CheckoutWriteLocalFileInput): Promise<void>;
  /** Moves `base` to the commit that the source has now, and carries the agent’s work along. */
  update(input?: sandbay.CheckoutUpdateInput): Promise<sandbay.Updated>;
  /** Commits the patch and pushes it, from the caller’s side and as the caller. It never forces. */
  publish(input: sandbay.CheckoutPublishInput): Promise<sandbay.Published>;
  /** Finds one of `repositories`. */
  repository(input: sandbay.CheckoutRepositoryInput): Promise<HarnessRepositoryCheckout>;
  /** Saves the files that a patch covers, and gives an id that lasts until the session is closed. */
  checkpoint(input?: sandbay.CheckoutCheckpointInput): Promise<string>;
  /** Puts the files back as they were at a checkpoint. Ignored and local files are left alone. */
  restore(input?: sandbay.CheckoutRestoreInput): Promise<sandbay.Restored>;
  /** Keeps the checkout for a later `open`. This handle can then no longer run commands or change files. */
  suspend(input?: sandbay.CheckoutSuspendInput): Promise<void>;
  /** Removes the checkout, and keeps its last patch for the workspace’s `recover`. It can be repeated. */
  close(input?: sandbay.CheckoutCloseInput): Promise<void>;
}

export function toHarnessCheckout(checkout: sandbay.Checkout): HarnessCheckout {
  return {
    get sessionId() {
      return checkout.sessionId;
    },
    get directory() {
      return checkout.directory;
    },
    get branch() {
      return checkout.branch;
    },
    get base() {
      return checkout.base;
    },
    get repositories() {
      return checkout.repositories.map(toHarnessRepositoryCheckout);
    },
    get handle() {
      return checkout;
    },
    exec: (input) => settle(checkout.exec(input)),
    spawn: (input) => settle(checkout.spawn(input).map(toHarnessCheckoutProcess)),
    readFile: (input) => settle(checkout.readFile(input)),
    writeFile: (input) => settle(checkout.writeFile(input)),
    changes: (input) => settle(checkout.changes(input)),
    changedFiles: (input) => settle(checkout.changedFiles(input)),
    writeLocalFile: (input) => settle(checkout.writeLocalFile(input)),
    update: (input) => settle(checkout.update(input)),
    publish: (input) => settle(checkout.publish(input)),
    repository: (input) => settle(checkout.repository(input).map(toHarnessRepositoryCheckout)),
    checkpoint: (input) => settle(checkout.checkpoint(input)),
    restore: (input) => settle(checkout.restore(input)),
    suspend: (input) => settle(checkout.suspend(input)),
    close: (input) => settle(checkout.close(input)),
  };
}

/** One repository of a session. Paths and patches are relative to it. */
export interface HarnessRepositoryCheckout {
  /** Its key in `repositories`, or `.` for a workspace’s `source`. */
  readonly name: string;
  /** Its absolute path in the sandbox. */
  readonly directory: string;
  /** The branch that it started on. */
  readonly branch: string;
  /** The commit that it stands on. Only `update` moves it. */
  readonly base: string;
  /** The original, for Sandbay’s other entry points. */
  readonly handle: sandbay.RepositoryCheckout;
  /** Runs a command as the sandbox’s `exec` does, in the checkout. */
  exec(input: sandbay.CheckoutExecInput): Promise<sandbay.ExecResult>;
  /** Starts a command as the sandbox’s `spawn` does, in the checkout. */
  spawn(input: sandbay.CheckoutSpawnInput): Promise<HarnessCheckoutProcess>;
  /** Reads a file as the sandbox’s `readFile` does. */
  readFile(input: sandbay.CheckoutReadFileInput): Promise<Uint8Array>;
  /** Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch. */
  writeFile(input: sandbay.CheckoutWriteFileInput): Promise<void>;
  /** Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ. */
  changes(input?: sandbay.CheckoutChangesInput): Promise<Uint8Array>;
  /** Lists the files in that patch. This does not count as reading the changes. */
  changedFiles(input?: sandbay.CheckoutChangedFilesInput): Promise<readonly sandbay.ChangedFile[]>;
  /** Writes a file whose path stays out of every patch, whether or not the repository tracks it. */
  writeLocalFile(input: sandbay.CheckoutWriteLocalFileInput): Promise<void>;
  /** Moves `base` to the commit that the source has now, and carries the agent’s work along. */
  update(input?: sandbay.CheckoutUpdateInput): Promise<sandbay.Updated>;
  /** Commits the patch and pushes it, from the caller’s side and as the caller. It never forces. */
  publish(input: sandbay.CheckoutPublishInput): Promise<sandbay.Published>;
}

export function toHarnessRepositoryCheckout(repositoryCheckout: sandbay.RepositoryCheckout): HarnessRepositoryCheckout {
  return {
    get name() {
      return repositoryCheckout.name;
    },
    get directory() {
      return repositoryCheckout.directory;
    },
    get branch() {
      return repositoryCheckout.branch;
    },
    get base() {
      return repositoryCheckout.base;
    },
    get handle() {
      return repositoryCheckout;
    },
    exec: (input) => settle(repositoryCheckout.exec(input)),
    spawn: (input) => settle(repositoryCheckout.spawn(input).map(toHarnessCheckoutProcess)),
    readFile: (input) => settle(repositoryCheckout.readFile(input)),
    writeFile: (input) => settle(repositoryCheckout.writeFile(input)),
    changes: (input) => settle(repositoryCheckout.changes(input)),
    changedFiles: (input) => settle(repositoryCheckout.changedFiles(input)),
    writeLocalFile: (input) => settle(repositoryCheckout.writeLocalFile(input)),
    update: (input) => settle(repositoryCheckout.update(input)),
    publish: (input) => settle(repositoryCheckout.publish(input)),
  };
}

/** A command that `spawn` started. */
export interface HarnessCheckoutProcess extends AsyncDisposable {
  /** The process’s `id`. Unlike a pid, it is never reused. */
  readonly id: string;
  /** Its process id in the sandbox. */
  readonly pid: number;
  /** Its standard output. Read or cancel it: unread output pauses the process, unless that is detached. */
  readonly stdout: ReadableStream<Uint8Array>;
  /** Its standard error, likewise. */
  readonly stderr: ReadableStream<Uint8Array>;
  /** Where `stdout` starts. More than was asked for means that the bytes between are gone. */
  readonly stdoutOffset: number;
  /** The same for `stderr`. */
  readonly stderrOffset: number;
  /** Writes to its standard input. Writes arrive in the order of the calls. */
  write(input: sandbay.ProcessWriteInput): Promise<void>;
  /** Ends its standard input, after earlier writes. */
  closeStdin(input?: sandbay.ProcessCloseStdinInput): Promise<void>;
  /** Waits for it to end. It can be called at any time, and again. */
  wait(input?: sandbay.ProcessWaitInput): Promise<sandbay.Exit>;
  /** Tells whether it has yet to end, without waiting. */
  isRunning(input?: sandbay.ProcessIsRunningInput): Promise<boolean>;
  /** Changes `detached` for a process that this caller spawned. */
  setDetached(input: sandbay.ProcessSetDetachedInput): Promise<void>;
  /** Ends it and all that it started, and returns once they are gone. */
  kill(input?: sandbay.ProcessKillInput): Promise<void>;
}

export function toHarnessCheckoutProcess(sandboxProcess: sandbay.SandboxProcess): HarnessCheckoutProcess {
  return {
    get id() {
      return sandboxProcess.id;
    },
    get pid() {
      return sandboxProcess.pid;
    },
    get stdout() {
      return sandboxProcess.stdout;
    },
    get stderr() {
      return sandboxProcess.stderr;
    },
    get stdoutOffset() {
      return sandboxProcess.stdoutOffset;
    },
    get stderrOffset() {
      return sandboxProcess.stderrOffset;
    },
    write: (input) => settle(sandboxProcess.write(input)),
    closeStdin: (input) => settle(sandboxProcess.closeStdin(input)),
    wait: (input) => settle(sandboxProcess.wait(input)),
    isRunning: (input) => settle(sandboxProcess.isRunning(input)),
    setDetached: (input) => settle(sandboxProcess.setDetached(input)),
    kill: (input) => settle(sandboxProcess.kill(input)),
    [Symbol.asyncDispose]: () => sandboxProcess[Symbol.asyncDispose](),
  };
}

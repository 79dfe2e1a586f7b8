// Generated from spec/ and bindings/effect/mapping.ts by `npm run generate`. Do not edit.

import type * as sandbay from '../../core/kit.ts';
import {
  type FileSystemMembers,
  type OpenFile,
  fromBigInt,
  isSet,
  noneIfEmpty,
  toBigInt,
  toEntries,
  toEpochMs,
  toInfo,
  toLength,
  toNames,
  toOwner,
  toPermissions,
  toPosition,
} from './file-system/values.ts';
import {
  type Operation,
  type ProcessOutput,
  type ScopedOperation,
  type StreamOperation,
  alsoAnEffect,
  runOperation,
  runScopedOperation,
  runStreamOperation,
  toProcessOutput,
} from './operations.ts';
import {
  type ProcessMembers,
  type Stage,
  exitCode,
  exitStatus,
  killStage,
  toProcessId,
  unref,
} from './process/handle.ts';
import { type ProcessStarter, start } from './process/start.ts';
import {
  type WrapFile,
  openScoped,
  readInto,
  runOnFile,
  runOnPath,
  scopedTemporaryDirectory,
  scopedTemporaryFile,
  writeBytes,
  writeCounted,
} from './file-system/files.ts';
import { allStream, noInputFd, noOutputFd, stderrStream, stdinSink, stdoutStream } from './process/stdio.ts';
import { fileSink, fileStream, watchStream } from './file-system/streams.ts';
import { runChildProcess } from './runtime.ts';

export function toFileSystemMembers(sandbox: sandbay.Sandbox, context: WrapFile): FileSystemMembers {
  return {
    access: (path, options) =>
      runOnPath(
        'access',
        (signal) => sandbox.checkAccess({ path, read: options?.readable, write: options?.writable, signal }),
        path,
      ),
    chmod: (path, mode) =>
      runOnPath('chmod', (signal) => sandbox.setAttributes({ path, mode: toPermissions(mode), signal }), path),
    chown: (path, uid, gid) =>
      runOnPath(
        'chown',
        (signal) => sandbox.setAttributes({ path, uid: toOwner(uid), gid: toOwner(gid), signal }),
        path,
      ),
    copy: (fromPath, toPath, options) =>
      runOnPath(
        'copy',
        (signal) =>
          sandbox.copy({
            from: fromPath,
            to: toPath,
            overwrite: isSet(options?.overwrite),
            preserveTimestamps: options?.preserveTimestamps,
            recursive: true,
            signal,
          }),
        fromPath,
      ),
    copyFile: (fromPath, toPath) =>
      runOnPath('copyFile', (signal) => sandbox.copy({ from: fromPath, to: toPath, signal }), fromPath),
    link: (fromPath, toPath) =>
      runOnPath('link', (signal) => sandbox.hardLink({ target: fromPath, path: toPath, signal }), fromPath),
    lstat: (path) => runOnPath('lstat', (signal) => sandbox.stat({ path, follow: false, signal }).map(toInfo), path),
    makeDirectory: (path, options) =>
      runOnPath(
        'makeDirectory',
        (signal) =>
          sandbox.makeDirectory({ path, recursive: options?.recursive, mode: toPermissions(options?.mode), signal }),
        path,
      ),
    makeTempDirectory: (options) =>
      runOnPath(
        'makeTempDirectory',
        (signal) => sandbox.makeTemporary({ directory: options?.directory, prefix: options?.prefix, signal }),
        options,
      ),
    makeTempDirectoryScoped: scopedTemporaryDirectory(sandbox),
    makeTempFile: (options) =>
      runOnPath(
        'makeTempFile',
        (signal) =>
          sandbox.makeTemporary({
            directory: options?.directory,
            prefix: options?.prefix,
            suffix: options?.suffix,
            file: true,
            signal,
          }),
        options,
      ),
    makeTempFileScoped: scopedTemporaryFile(sandbox),
    open: openScoped(sandbox, context),
    readDirectory: (path, options) =>
      runOnPath(
        'readDirectory',
        (signal) => sandbox.listDirectory({ path, recursive: options?.recursive, follow: true, signal }).map(toNames),
        path,
      ),
    readDirectoryEntries: (path) =>
      runOnPath('readDirectoryEntries', (signal) => sandbox.listDirectory({ path, signal }).map(toEntries), path),
    readFile: (path) => runOnPath('readFile', (signal) => sandbox.readFile({ path, signal }), path),
    readLink: (path) => runOnPath('readLink', (signal) => sandbox.readLink({ path, signal }), path),
    realPath: (path) => runOnPath('realPath', (signal) => sandbox.realpath({ path, signal }), path),
    remove: (path, options) =>
      runOnPath(
        'remove',
        (signal) =>
          sandbox.remove({ path, recursive: options?.recursive, force: options?.force, emptyDirectory: true, signal }),
        path,
      ),
    rename: (oldPath, newPath) =>
      runOnPath('rename', (signal) => sandbox.rename({ from: oldPath, to: newPath, signal }), oldPath),
    sink: fileSink(sandbox, context),
    stat: (path) => runOnPath('stat', (signal) => sandbox.stat({ path, signal }).map(toInfo), path),
    stream: fileStream(sandbox),
    symlink: (fromPath, toPath) =>
      runOnPath('symlink', (signal) => sandbox.symlink({ target: fromPath, path: toPath, signal }), fromPath),
    truncate: (path, length) =>
      runOnPath('truncate', (signal) => sandbox.setAttributes({ path, size: toLength(length), signal }), path),
    utimes: (path, atime, mtime) =>
      runOnPath(
        'utimes',
        (signal) => sandbox.setAttributes({ path, atimeMs: toEpochMs(atime), mtimeMs: toEpochMs(mtime), signal }),
        path,
      ),
    watch: watchStream(sandbox),
    writeFile: writeBytes(sandbox, context),
  };
}

export function toOpenFile(sandboxFile: sandbay.SandboxFile): OpenFile {
  return {
    '~effect/FileSystem/File': '~effect/FileSystem/File',
    read: (buffer, options) =>
      runOnFile(
        'read',
        (signal) => readInto(sandboxFile, { buffer, offset: toPosition(options?.position), signal }),
        buffer,
      ),
    readAlloc: (size, options) =>
      runOnFile(
        'readAlloc',
        (signal) => sandboxFile.read({ length: size, offset: toPosition(options?.position), signal }).map(noneIfEmpty),
        size,
      ),
    seek: (offset, from) =>
      runOnFile(
        'seek',
        (signal) => sandboxFile.seek({ offset: fromBigInt(offset), from, signal }).map(toBigInt),
        offset,
      ),
    stat: runOnFile('stat', (signal) => sandboxFile.stat({ signal }).map(toInfo)),
    sync: runOnFile('sync', (signal) => sandboxFile.sync({ signal })),
    truncate: (length) =>
      runOnFile('truncate', (signal) => sandboxFile.truncate({ size: toLength(length), signal }), length),
    write: (buffer) => runOnFile('write', (signal) => writeCounted(sandboxFile, { content: buffer, signal }), buffer),
    writeAll: (buffer) => runOnFile('writeAll', (signal) => sandboxFile.write({ content: buffer, signal }), buffer),
  };
}

export function processStarter(sandbox: sandbay.Sandbox): ProcessStarter {
  return {
    start: start(sandbox),
  };
}

export function processMembers(sandboxProcess: sandbay.SandboxProcess, context: Stage): ProcessMembers {
  return {
    pid: toProcessId(sandboxProcess.pid),
    isRunning: runChildProcess('isRunning', (signal) => sandboxProcess.isRunning({ signal })),
    exitStatus: exitStatus(sandboxProcess, context),
    exitCode: exitCode(sandboxProcess, context),
    kill: killStage(sandboxProcess, context),
    unref: unref(sandboxProcess, context),
    stdin: stdinSink(sandboxProcess, context),
    stdout: stdoutStream(sandboxProcess, context),
    stderr: stderrStream(sandboxProcess, context),
    all: allStream(sandboxProcess, context),
    getInputFd: noInputFd(),
    getOutputFd: noOutputFd(),
  };
}

/** Makes sandboxes and finds them again. */
export interface ProviderOperations {
  /** Its kind, such as `local`. */
  readonly name: string;
  /** What can be said of its sandboxes before one exists. */
  readonly knownCapabilities: sandbay.KnownCapabilities;
  /** Lists the sandboxes, sorted by id. */
  readonly list: Operation<'Provider.list', readonly sandbay.SandboxSummary[]> &
    ((
      input?: Omit<sandbay.ProviderListInput, 'signal'>,
    ) => Operation<'Provider.list', readonly sandbay.SandboxSummary[]>);
  /** Lists the snapshots and prepared templates, sorted by id. */
  readonly listSnapshots: Operation<'Provider.listSnapshots', readonly sandbay.Snapshot[]>;
  /** Measures a sandbox without opening or starting it. */
  usage(input: Omit<sandbay.ProviderUsageInput, 'signal'>): Operation<'Provider.usage', sandbay.Usage>;
  /** Stops a sandbox without opening it. */
  stop(input: Omit<sandbay.ProviderStopInput, 'signal'>): Operation<'Provider.stop', void>;
  /** Destroys a sandbox without opening it, also one whose `create` never finished. */
  destroy(input: Omit<sandbay.ProviderDestroyInput, 'signal'>): Operation<'Provider.destroy', void>;
  /** Clears what crashed callers left: sandboxes, also half-made ones, and leftovers. With `includeKept`, it removes finished sandboxes too. It lists all that are old enough, or of unknown age. */
  prune(input: Omit<sandbay.ProviderPruneInput, 'signal'>): Operation<'Provider.prune', readonly sandbay.PruneEntry[]>;
  /** Removes a snapshot or prepared template, once the copies that are being made of it are whole. */
  removeSnapshot(
    input: Omit<sandbay.ProviderRemoveSnapshotInput, 'signal'>,
  ): Operation<'Provider.removeSnapshot', void>;
  /** Removes and lists the snapshots and prepared templates that are not in use. It also clears what killed callers left half made. */
  pruneSnapshots(
    input: Omit<sandbay.ProviderPruneSnapshotsInput, 'signal'>,
  ): Operation<'Provider.pruneSnapshots', readonly sandbay.Snapshot[]>;
}

export function toProviderOperations(provider: sandbay.Provider): ProviderOperations {
  return {
    get name() {
      return provider.name;
    },
    get knownCapabilities() {
      return provider.knownCapabilities;
    },
    list: alsoAnEffect((input?: Omit<sandbay.ProviderListInput, 'signal'>) =>
      runOperation('Provider.list', (signal) => provider.list({ ...input, signal })),
    ),
    usage: (input) => runOperation('Provider.usage', (signal) => provider.usage({ ...input, signal })),
    stop: (input) => runOperation('Provider.stop', (signal) => provider.stop({ ...input, signal })),
    destroy: (input) => runOperation('Provider.destroy', (signal) => provider.destroy({ ...input, signal })),
    prune: (input) => runOperation('Provider.prune', (signal) => provider.prune({ ...input, signal })),
    listSnapshots: runOperation('Provider.listSnapshots', (signal) => provider.listSnapshots({ signal })),
    removeSnapshot: (input) =>
      runOperation('Provider.removeSnapshot', (signal) => provider.removeSnapshot({ ...input, signal })),
    pruneSnapshots: (input) =>
      runOperation('Provider.pruneSnapshots', (signal) => provider.pruneSnapshots({ ...input, signal })),
  };
}

/** A place to run commands and keep files. */
export interface SandboxOperations extends AsyncDisposable {
  /** What `resume` finds it by. */
  readonly id: string;
  /** The name of its provider. */
  readonly provider: string;
  /** Its working directory, which relative paths resolve against. */
  readonly root: string;
  /** What it can do. */
  readonly capabilities: sandbay.Capabilities;
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports: readonly number[];
  /** Variables that it was given once and has no value for now. */
  readonly missingEnv: readonly string[];
  /** Hosts that it was given request transformations for and has none for now, as after a stop. */
  readonly missingSecrets: readonly string[];
  /** Lists detached processes, running and finished, whoever started them. */
  readonly listProcesses: Operation<'Sandbox.listProcesses', readonly sandbay.ProcessSummary[]>;
  /** Lists this handle’s terminals and the detached ones, running and lately finished. */
  readonly listTerminals: Operation<'Sandbox.listTerminals', readonly sandbay.TerminalSummary[]>;
  /** Lists recent denials, oldest first, also those from while no caller was attached. */
  readonly listDenials: Operation<'Sandbox.listDenials', readonly sandbay.Denial[]>;
  /** Reports each denial, from when it returns until the stream is cancelled. */
  readonly watchDenials: StreamOperation<'Sandbox.watchDenials', sandbay.Denial>;
  /** Measures its memory, CPU time and disk. It takes about as long as `du` does. */
  readonly usage: Operation<'Sandbox.usage', sandbay.Usage>;
  /** Lets go of the sandbox. This handle’s attached processes, terminals and endpoints end; all else goes on. It counts as kept on purpose. */
  readonly close: Operation<'Sandbox.close', void>;
  /** Ends every process, whoever started it, and keeps the files. It counts as kept on purpose, and can be repeated. */
  readonly stop: Operation<'Sandbox.stop', void>;
  /** Stops the sandbox and removes what Sandbay created for it. It can be repeated. */
  readonly destroy: Operation<'Sandbox.destroy', void>;
  /** Runs a command to its end. Aborting ends it and all that it started. */
  exec(input: Omit<sandbay.ExecInput, 'signal'>): Operation<'Sandbox.exec', sandbay.ExecResult>;
  /** Starts a command and returns at once. Aborting, now or later, ends it and all that it started. */
  spawn(input: Omit<sandbay.SpawnInput, 'signal'>): ScopedOperation<'Sandbox.spawn', SandboxProcess>;
  /** Picks up a detached process, running or finished, replaying its output from an offset. */
  attach(input: Omit<sandbay.AttachInput, 'signal'>): ScopedOperation<'Sandbox.attach', SandboxProcess>;
  /** Ends a process and all that it started. Returns once they are gone: true if any was running. */
  killProcess(input: Omit<sandbay.KillProcessInput, 'signal'>): Operation<'Sandbox.killProcess', boolean>;
  /** Starts a command in a terminal, and returns its first output. Aborting the call ends it. */
  startTerminal(
    input: Omit<sandbay.StartTerminalInput, 'signal'>,
  ): Operation<'Sandbox.startTerminal', sandbay.TerminalOutput>;
  /** Types into a terminal, and returns its new output. `\x03` is Ctrl-C, and `\x04` is Ctrl-D. */
  writeTerminal(
    input: Omit<sandbay.WriteTerminalInput, 'signal'>,
  ): Operation<'Sandbox.writeTerminal', sandbay.TerminalOutput>;
  /** Returns a terminal’s new output. Aborting leaves the terminal running. */
  readTerminal(
    input: Omit<sandbay.ReadTerminalInput, 'signal'>,
  ): Operation<'Sandbox.readTerminal', sandbay.TerminalOutput>;
  /** Gives a terminal’s bytes from the oldest kept, as they come. Unread bytes pause the command. */
  streamTerminal(
    input: Omit<sandbay.StreamTerminalInput, 'signal'>,
  ): StreamOperation<'Sandbox.streamTerminal', Uint8Array>;
  /** Resizes a detached terminal, and gives the bytes that draw its screen and then keep it up to date. They end with its command, or when another caller attaches. */
  attachTerminal(
    input: Omit<sandbay.AttachTerminalInput, 'signal'>,
  ): StreamOperation<'Sandbox.attachTerminal', Uint8Array>;
  /** Changes a terminal’s size, which sends its foreground program `SIGWINCH`. */
  resizeTerminal(input: Omit<sandbay.ResizeTerminalInput, 'signal'>): Operation<'Sandbox.resizeTerminal', void>;
  /** Describes a terminal, without counting its output as read. */
  snapshotTerminal(
    input: Omit<sandbay.SnapshotTerminalInput, 'signal'>,
  ): Operation<'Sandbox.snapshotTerminal', sandbay.TerminalSnapshot>;
  /** Ends all that a terminal started, with `SIGHUP` and then `SIGKILL`, and returns its last output. */
  terminateTerminal(
    input: Omit<sandbay.TerminateTerminalInput, 'signal'>,
  ): Operation<'Sandbox.terminateTerminal', sandbay.TerminalOutput>;
  /** Reads a file, or a range of it, into memory. */
  readFile(input: Omit<sandbay.ReadFileInput, 'signal'>): Operation<'Sandbox.readFile', Uint8Array>;
  /** Reads a file of any size, or a range of it, as fast as the stream is consumed. */
  readStream(input: Omit<sandbay.ReadFileInput, 'signal'>): StreamOperation<'Sandbox.readStream', Uint8Array>;
  /** Reads one page of lines from a file of any size. Only the page leaves the sandbox. */
  readLines(input: Omit<sandbay.ReadLinesInput, 'signal'>): Operation<'Sandbox.readLines', sandbay.LinePage>;
  /** Writes a file. By default the old content stays until the new is complete. */
  writeFile(input: Omit<sandbay.WriteFileInput, 'signal'>): Operation<'Sandbox.writeFile', void>;
  /** Describes a path. */
  stat(input: Omit<sandbay.StatInput, 'signal'>): Operation<'Sandbox.stat', sandbay.FileStat>;
  /** Succeeds if a path exists and the sandbox’s user may use it in the given ways. It follows links. */
  checkAccess(input: Omit<sandbay.CheckAccessInput, 'signal'>): Operation<'Sandbox.checkAccess', void>;
  /** Lists a directory, sorted by name. */
  listDirectory(
    input: Omit<sandbay.ListDirectoryInput, 'signal'>,
  ): Operation<'Sandbox.listDirectory', readonly sandbay.DirectoryEntry[]>;
  /** Creates a directory. */
  makeDirectory(input: Omit<sandbay.MakeDirectoryInput, 'signal'>): Operation<'Sandbox.makeDirectory', void>;
  /** Creates a private directory with a new name, and gives its absolute path. The caller removes it. */
  makeTemporary(input?: Omit<sandbay.MakeTemporaryInput, 'signal'>): Operation<'Sandbox.makeTemporary', string>;
  /** Copies a file or a tree within the sandbox, with its permissions. */
  copy(input: Omit<sandbay.CopyInput, 'signal'>): Operation<'Sandbox.copy', void>;
  /** Removes a file, a link or a directory. It never follows a link. */
  remove(input: Omit<sandbay.RemoveInput, 'signal'>): Operation<'Sandbox.remove', void>;
  /** Moves a path within one file system, replacing a file at the destination. */
  rename(input: Omit<sandbay.RenameInput, 'signal'>): Operation<'Sandbox.rename', void>;
  /** Creates a symbolic link. */
  symlink(input: Omit<sandbay.SymlinkInput, 'signal'>): Operation<'Sandbox.symlink', void>;
  /** Gives a file a second name. */
  hardLink(input: Omit<sandbay.HardLinkInput, 'signal'>): Operation<'Sandbox.hardLink', void>;
  /** Reads what a symbolic link points to. */
  readLink(input: Omit<sandbay.ReadLinkInput, 'signal'>): Operation<'Sandbox.readLink', string>;
  /** Resolves every link in a path. */
  realpath(input: Omit<sandbay.RealpathInput, 'signal'>): Operation<'Sandbox.realpath', string>;
  /** Changes the size, permissions, owner or times of a path. What is left out stays. */
  setAttributes(input: Omit<sandbay.SetAttributesInput, 'signal'>): Operation<'Sandbox.setAttributes', void>;
  /** Opens a file, which then stays readable and writable even if it is moved or removed. */
  openFile(input: Omit<sandbay.OpenFileInput, 'signal'>): ScopedOperation<'Sandbox.openFile', SandboxFile>;
  /** Reports changes to a file or a directory, from when it returns until the stream is cancelled. */
  watch(input: Omit<sandbay.WatchInput, 'signal'>): StreamOperation<'Sandbox.watch', sandbay.WatchEvent>;
  /** Replaces the exposed ports, and closes the endpoints of those left out. */
  setPorts(input: Omit<sandbay.SetPortsInput, 'signal'>): Operation<'Sandbox.setPorts', void>;
  /** Makes a server on the caller’s side reachable on the sandbox’s loopback. */
  reverseTunnel(input: Omit<sandbay.ReverseTunnelInput, 'signal'>): ScopedOperation<'Sandbox.reverseTunnel', Tunnel>;
  /** Stores a copy of root, HOME and /tmp, for `create({snapshot})`. Processes are paused meanwhile. */
  snapshot(input?: Omit<sandbay.SnapshotInput, 'signal'>): Operation<'Sandbox.snapshot', sandbay.Snapshot>;
}

export function toSandboxOperations(sandbox: sandbay.Sandbox): SandboxOperations {
  return {
    get id() {
      return sandbox.id;
    },
    get provider() {
      return sandbox.provider;
    },
    get root() {
      return sandbox.root;
    },
    get capabilities() {
      return sandbox.capabilities;
    },
    get ports() {
      return sandbox.ports;
    },
    get missingEnv() {
      return sandbox.missingEnv;
    },
    get missingSecrets() {
      return sandbox.missingSecrets;
    },
    exec: (input) => runOperation('Sandbox.exec', (signal) => sandbox.exec({ ...input, signal })),
    spawn: (input) =>
      runScopedOperation('Sandbox.spawn', (signal) => sandbox.spawn({ ...input, signal }).map(toSandboxProcess)),
    attach: (input) =>
      runScopedOperation('Sandbox.attach', (signal) => sandbox.attach({ ...input, signal }).map(toSandboxProcess)),
    listProcesses: runOperation('Sandbox.listProcesses', (signal) => sandbox.listProcesses({ signal })),
    killProcess: (input) => runOperation('Sandbox.killProcess', (signal) => sandbox.killProcess({ ...input, signal })),
    startTerminal: (input) =>
      runOperation('Sandbox.startTerminal', (signal) => sandbox.startTerminal({ ...input, signal })),
    writeTerminal: (input) =>
      runOperation('Sandbox.writeTerminal', (signal) => sandbox.writeTerminal({ ...input, signal })),
    readTerminal: (input) =>
      runOperation('Sandbox.readTerminal', (signal) => sandbox.readTerminal({ ...input, signal })),
    streamTerminal: (input) =>
      runStreamOperation('Sandbox.streamTerminal', (signal) => sandbox.streamTerminal({ ...input, signal })),
    attachTerminal: (input) =>
      runStreamOperation('Sandbox.attachTerminal', (signal) => sandbox.attachTerminal({ ...input, signal })),
    resizeTerminal: (input) =>
      runOperation('Sandbox.resizeTerminal', (signal) => sandbox.resizeTerminal({ ...input, signal })),
    snapshotTerminal: (input) =>
      runOperation('Sandbox.snapshotTerminal', (signal) => sandbox.snapshotTerminal({ ...input, signal })),
    listTerminals: runOperation('Sandbox.listTerminals', (signal) => sandbox.listTerminals({ signal })),
    terminateTerminal: (input) =>
      runOperation('Sandbox.terminateTerminal', (signal) => sandbox.terminateTerminal({ ...input, signal })),
    readFile: (input) => runOperation('Sandbox.readFile', (signal) => sandbox.readFile({ ...input, signal })),
    readStream: (input) =>
      runStreamOperation('Sandbox.readStream', (signal) => sandbox.readStream({ ...input, signal })),
    readLines: (input) => runOperation('Sandbox.readLines', (signal) => sandbox.readLines({ ...input, signal })),
    writeFile: (input) => runOperation('Sandbox.writeFile', (signal) => sandbox.writeFile({ ...input, signal })),
    stat: (input) => runOperation('Sandbox.stat', (signal) => sandbox.stat({ ...input, signal })),
    checkAccess: (input) => runOperation('Sandbox.checkAccess', (signal) => sandbox.checkAccess({ ...input, signal })),
    listDirectory: (input) =>
      runOperation('Sandbox.listDirectory', (signal) => sandbox.listDirectory({ ...input, signal })),
    makeDirectory: (input) =>
      runOperation('Sandbox.makeDirectory', (signal) => sandbox.makeDirectory({ ...input, signal })),
    makeTemporary: (input) =>
      runOperation('Sandbox.makeTemporary', (signal) => sandbox.makeTemporary({ ...input, signal })),
    copy: (input) => runOperation('Sandbox.copy', (signal) => sandbox.copy({ ...input, signal })),
    remove: (input) => runOperation('Sandbox.remove', (signal) => sandbox.remove({ ...input, signal })),
    rename: (input) => runOperation('Sandbox.rename', (signal) => sandbox.rename({ ...input, signal })),
    symlink: (input) => runOperation('Sandbox.symlink', (signal) => sandbox.symlink({ ...input, signal })),
    hardLink: (input) => runOperation('Sandbox.hardLink', (signal) => sandbox.hardLink({ ...input, signal })),
    readLink: (input) => runOperation('Sandbox.readLink', (signal) => sandbox.readLink({ ...input, signal })),
    realpath: (input) => runOperation('Sandbox.realpath', (signal) => sandbox.realpath({ ...input, signal })),
    setAttributes: (input) =>
      runOperation('Sandbox.setAttributes', (signal) => sandbox.setAttributes({ ...input, signal })),
    openFile: (input) =>
      runScopedOperation('Sandbox.openFile', (signal) => sandbox.openFile({ ...input, signal }).map(toSandboxFile)),
    watch: (input) => runStreamOperation('Sandbox.watch', (signal) => sandbox.watch({ ...input, signal })),
    setPorts: (input) => runOperation('Sandbox.setPorts', (signal) => sandbox.setPorts({ ...input, signal })),
    reverseTunnel: (input) =>
      runScopedOperation('Sandbox.reverseTunnel', (signal) =>
        sandbox.reverseTunnel({ ...input, signal }).map(toTunnel),
      ),
    listDenials: runOperation('Sandbox.listDenials', (signal) => sandbox.listDenials({ signal })),
    watchDenials: runStreamOperation('Sandbox.watchDenials', (signal) => sandbox.watchDenials({ signal })),
    snapshot: (input) => runOperation('Sandbox.snapshot', (signal) => sandbox.snapshot({ ...input, signal })),
    usage: runOperation('Sandbox.usage', (signal) => sandbox.usage({ signal })),
    close: runOperation('Sandbox.close', (signal) => sandbox.close({ signal })),
    stop: runOperation('Sandbox.stop', (signal) => sandbox.stop({ signal })),
    destroy: runOperation('Sandbox.destroy', (signal) => sandbox.destroy({ signal })),
    [Symbol.asyncDispose]: () => sandbox[Symbol.asyncDispose](),
  };
}

/** A command that `spawn` started. */
export interface SandboxProcess extends AsyncDisposable {
  /** The process’s `id`. Unlike a pid, it is never reused. */
  readonly id: string;
  /** Its process id in the sandbox. */
  readonly pid: number;
  /** Its standard output. Read or cancel it: unread output pauses the process, unless that is detached. */
  readonly stdout: ProcessOutput<Uint8Array>;
  /** Its standard error, likewise. */
  readonly stderr: ProcessOutput<Uint8Array>;
  /** Where `stdout` starts. More than was asked for means that the bytes between are gone. */
  readonly stdoutOffset: number;
  /** The same for `stderr`. */
  readonly stderrOffset: number;
  /** Ends its standard input, after earlier writes. */
  readonly closeStdin: Operation<'SandboxProcess.closeStdin', void>;
  /** Waits for it to end. It can be called at any time, and again. */
  readonly wait: Operation<'SandboxProcess.wait', sandbay.Exit>;
  /** Tells whether it has yet to end, without waiting. */
  readonly isRunning: Operation<'SandboxProcess.isRunning', boolean>;
  /** Writes to its standard input. Writes arrive in the order of the calls. */
  write(input: Omit<sandbay.ProcessWriteInput, 'signal'>): Operation<'SandboxProcess.write', void>;
  /** Changes `detached` for a process that this caller spawned. */
  setDetached(input: Omit<sandbay.ProcessSetDetachedInput, 'signal'>): Operation<'SandboxProcess.setDetached', void>;
  /** Ends it and all that it started, and returns once they are gone. */
  kill(input?: Omit<sandbay.ProcessKillInput, 'signal'>): Operation<'SandboxProcess.kill', void>;
}

export function toSandboxProcess(sandboxProcess: sandbay.SandboxProcess): SandboxProcess {
  return {
    get id() {
      return sandboxProcess.id;
    },
    get pid() {
      return sandboxProcess.pid;
    },
    get stdout() {
      return toProcessOutput(sandboxProcess.stdout);
    },
    get stderr() {
      return toProcessOutput(sandboxProcess.stderr);
    },
    get stdoutOffset() {
      return sandboxProcess.stdoutOffset;
    },
    get stderrOffset() {
      return sandboxProcess.stderrOffset;
    },
    write: (input) => runOperation('SandboxProcess.write', (signal) => sandboxProcess.write({ ...input, signal })),
    closeStdin: runOperation('SandboxProcess.closeStdin', (signal) => sandboxProcess.closeStdin({ signal })),
    wait: runOperation('SandboxProcess.wait', (signal) => sandboxProcess.wait({ signal })),
    isRunning: runOperation('SandboxProcess.isRunning', (signal) => sandboxProcess.isRunning({ signal })),
    setDetached: (input) =>
      runOperation('SandboxProcess.setDetached', (signal) => sandboxProcess.setDetached({ ...input, signal })),
    kill: (input) => runOperation('SandboxProcess.kill', (signal) => sandboxProcess.kill({ ...input, signal })),
    [Symbol.asyncDispose]: () => sandboxProcess[Symbol.asyncDispose](),
  };
}

/** An open file with a position. It closes at the latest with the sandbox’s handle that opened it. */
export interface SandboxFile extends AsyncDisposable {
  /** Describes the file. */
  readonly stat: Operation<'SandboxFile.stat', sandbay.FileStat>;
  /** Waits until what was written is on the disk. */
  readonly sync: Operation<'SandboxFile.sync', void>;
  /** Closes the file. It can be repeated. */
  readonly close: Operation<'SandboxFile.close', void>;
  /** Reads from the position, and moves it. At the end of the file it gives no bytes. */
  read(input: Omit<sandbay.FileReadInput, 'signal'>): Operation<'SandboxFile.read', Uint8Array>;
  /** Writes at the position, and moves it. With an `a` flag it writes at the end, and the position stays. */
  write(input: Omit<sandbay.FileWriteInput, 'signal'>): Operation<'SandboxFile.write', void>;
  /** Moves the position, and gives the new one. */
  seek(input: Omit<sandbay.FileSeekInput, 'signal'>): Operation<'SandboxFile.seek', number>;
  /** Cuts the file or fills it with zeros. Without an `a` flag, a position past the new end moves to it. */
  truncate(input: Omit<sandbay.FileTruncateInput, 'signal'>): Operation<'SandboxFile.truncate', void>;
}

export function toSandboxFile(sandboxFile: sandbay.SandboxFile): SandboxFile {
  return {
    read: (input) => runOperation('SandboxFile.read', (signal) => sandboxFile.read({ ...input, signal })),
    write: (input) => runOperation('SandboxFile.write', (signal) => sandboxFile.write({ ...input, signal })),
    seek: (input) => runOperation('SandboxFile.seek', (signal) => sandboxFile.seek({ ...input, signal })),
    truncate: (input) => runOperation('SandboxFile.truncate', (signal) => sandboxFile.truncate({ ...input, signal })),
    stat: runOperation('SandboxFile.stat', (signal) => sandboxFile.stat({ signal })),
    sync: runOperation('SandboxFile.sync', (signal) => sandboxFile.sync({ signal })),
    close: runOperation('SandboxFile.close', (signal) => sandboxFile.close({ signal })),
    [Symbol.asyncDispose]: () => sandboxFile[Symbol.asyncDispose](),
  };
}

/** A listener in the sandbox that leads to a server on the caller’s side. */
export interface Tunnel extends AsyncDisposable {
  /** Its port on the sandbox’s `127.0.0.1`. */
  readonly port: number;
  /** Stops listening and ends its connections. */
  readonly close: Operation<'Tunnel.close', void>;
}

export function toTunnel(tunnel: sandbay.Tunnel): Tunnel {
  return {
    get port() {
      return tunnel.port;
    },
    close: runOperation('Tunnel.close', (signal) => tunnel.close({ signal })),
    [Symbol.asyncDispose]: () => tunnel[Symbol.asyncDispose](),
  };
}

/** One session’s files in a sandbox. */
export interface Checkout {
  /** Names the session. Any text will do. */
  readonly sessionId: string;
  /** Its absolute path in the sandbox. */
  readonly directory: string;
  /** The branch that it started on. */
  readonly branch: string;
  /** The commit that it, or its first repository, stands on. Only `update` moves it. */
  readonly base: string;
  /** Each of its repositories. */
  readonly repositories: readonly RepositoryCheckout[];
  /** The original, for Sandbay’s other entry points. */
  readonly handle: sandbay.Checkout;
  /** Saves the files that a patch covers, and gives an id that lasts until the session is closed. */
  readonly checkpoint: Operation<'Checkout.checkpoint', string>;
  /** Keeps the checkout for a later `open`. This handle can then no longer run commands or change files. */
  readonly suspend: Operation<'Checkout.suspend', void>;
  /** Removes the checkout, and keeps its last patch for the workspace’s `recover`. It can be repeated. */
  readonly close: Operation<'Checkout.close', void>;
  /** Runs a command as the sandbox’s `exec` does, in the checkout. */
  exec(input: Omit<sandbay.CheckoutExecInput, 'signal'>): Operation<'Checkout.exec', sandbay.ExecResult>;
  /** Starts a command as the sandbox’s `spawn` does, in the checkout. */
  spawn(input: Omit<sandbay.CheckoutSpawnInput, 'signal'>): ScopedOperation<'Checkout.spawn', SandboxProcess>;
  /** Reads a file as the sandbox’s `readFile` does. */
  readFile(input: Omit<sandbay.CheckoutReadFileInput, 'signal'>): Operation<'Checkout.readFile', Uint8Array>;
  /** Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch. */
  writeFile(input: Omit<sandbay.CheckoutWriteFileInput, 'signal'>): Operation<'Checkout.writeFile', void>;
  /** Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ. */
  changes(input?: Omit<sandbay.CheckoutChangesInput, 'signal'>): Operation<'Checkout.changes', Uint8Array>;
  /** Lists the files in that patch. This does not count as reading the changes. */
  changedFiles(
    input?: Omit<sandbay.CheckoutChangedFilesInput, 'signal'>,
  ): Operation<'Checkout.changedFiles', readonly sandbay.ChangedFile[]>;
  /** Writes a file whose path stays out of every patch, whether or not the repository tracks it. */
  writeLocalFile(
    input: Omit<sandbay.CheckoutWriteLocalFileInput, 'signal'>,
  ): Operation<'Checkout.writeLocalFile', void>;
  /** Moves `base` to the commit that the source has now, and carries the agent’s work along. */
  update(input?: Omit<sandbay.CheckoutUpdateInput, 'signal'>): Operation<'Checkout.update', sandbay.Updated>;
  /** Commits the patch and pushes it, from the caller’s side and as the caller. It never forces. */
  publish(input: Omit<sandbay.CheckoutPublishInput, 'signal'>): Operation<'Checkout.publish', sandbay.Published>;
  /** Finds one of `repositories`. */
  repository(
    input: Omit<sandbay.CheckoutRepositoryInput, 'signal'>,
  ): Operation<'Checkout.repository', RepositoryCheckout>;
  /** Puts the files back as they were at a checkpoint. Ignored and local files are left alone. */
  restore(input?: Omit<sandbay.CheckoutRestoreInput, 'signal'>): Operation<'Checkout.restore', sandbay.Restored>;
}

export function toCheckout(checkout: sandbay.Checkout): Checkout {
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
      return checkout.repositories.map(toRepositoryCheckout);
    },
    get handle() {
      return checkout;
    },
    exec: (input) => runOperation('Checkout.exec', (signal) => checkout.exec({ ...input, signal })),
    spawn: (input) =>
      runScopedOperation('Checkout.spawn', (signal) => checkout.spawn({ ...input, signal }).map(toSandboxProcess)),
    readFile: (input) => runOperation('Checkout.readFile', (signal) => checkout.readFile({ ...input, signal })),
    writeFile: (input) => runOperation('Checkout.writeFile', (signal) => checkout.writeFile({ ...input, signal })),
    changes: (input) => runOperation('Checkout.changes', (signal) => checkout.changes({ ...input, signal })),
    changedFiles: (input) =>
      runOperation('Checkout.changedFiles', (signal) => checkout.changedFiles({ ...input, signal })),
    writeLocalFile: (input) =>
      runOperation('Checkout.writeLocalFile', (signal) => checkout.writeLocalFile({ ...input, signal })),
    update: (input) => runOperation('Checkout.update', (signal) => checkout.update({ ...input, signal })),
    publish: (input) => runOperation('Checkout.publish', (signal) => checkout.publish({ ...input, signal })),
    repository: (input) =>
      runOperation('Checkout.repository', (signal) =>
        checkout.repository({ ...input, signal }).map(toRepositoryCheckout),
      ),
    checkpoint: runOperation('Checkout.checkpoint', (signal) => checkout.checkpoint({ signal })),
    restore: (input) => runOperation('Checkout.restore', (signal) => checkout.restore({ ...input, signal })),
    suspend: runOperation('Checkout.suspend', (signal) => checkout.suspend({ signal })),
    close: runOperation('Checkout.close', (signal) => checkout.close({ signal })),
  };
}

/** One repository of a session. Paths and patches are relative to it. */
export interface RepositoryCheckout {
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
  exec(input: Omit<sandbay.CheckoutExecInput, 'signal'>): Operation<'RepositoryCheckout.exec', sandbay.ExecResult>;
  /** Starts a command as the sandbox’s `spawn` does, in the checkout. */
  spawn(input: Omit<sandbay.CheckoutSpawnInput, 'signal'>): ScopedOperation<'RepositoryCheckout.spawn', SandboxProcess>;
  /** Reads a file as the sandbox’s `readFile` does. */
  readFile(input: Omit<sandbay.CheckoutReadFileInput, 'signal'>): Operation<'RepositoryCheckout.readFile', Uint8Array>;
  /** Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch. */
  writeFile(input: Omit<sandbay.CheckoutWriteFileInput, 'signal'>): Operation<'RepositoryCheckout.writeFile', void>;
  /** Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ. */
  changes(input?: Omit<sandbay.CheckoutChangesInput, 'signal'>): Operation<'RepositoryCheckout.changes', Uint8Array>;
  /** Lists the files in that patch. This does not count as reading the changes. */
  changedFiles(
    input?: Omit<sandbay.CheckoutChangedFilesInput, 'signal'>,
  ): Operation<'RepositoryCheckout.changedFiles', readonly sandbay.ChangedFile[]>;
  /** Writes a file whose path stays out of every patch, whether or not the repository tracks it. */
  writeLocalFile(
    input: Omit<sandbay.CheckoutWriteLocalFileInput, 'signal'>,
  ): Operation<'RepositoryCheckout.writeLocalFile', void>;
  /** Moves `base` to the commit that the source has now, and carries the agent’s work along. */
  update(input?: Omit<sandbay.CheckoutUpdateInput, 'signal'>): Operation<'RepositoryCheckout.update', sandbay.Updated>;
  /** Commits the patch and pushes it, from the caller’s side and as the caller. It never forces. */
  publish(
    input: Omit<sandbay.CheckoutPublishInput, 'signal'>,
  ): Operation<'RepositoryCheckout.publish', sandbay.Published>;
}

export function toRepositoryCheckout(repositoryCheckout: sandbay.RepositoryCheckout): RepositoryCheckout {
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
    exec: (input) => runOperation('RepositoryCheckout.exec', (signal) => repositoryCheckout.exec({ ...input, signal })),
    spawn: (input) =>
      runScopedOperation('RepositoryCheckout.spawn', (signal) =>
        repositoryCheckout.spawn({ ...input, signal }).map(toSandboxProcess),
      ),
    readFile: (input) =>
      runOperation('RepositoryCheckout.readFile', (signal) => repositoryCheckout.readFile({ ...input, signal })),
    writeFile: (input) =>
      runOperation('RepositoryCheckout.writeFile', (signal) => repositoryCheckout.writeFile({ ...input, signal })),
    changes: (input) =>
      runOperation('RepositoryCheckout.changes', (signal) => repositoryCheckout.changes({ ...input, signal })),
    changedFiles: (input) =>
      runOperation('RepositoryCheckout.changedFiles', (signal) =>
        repositoryCheckout.changedFiles({ ...input, signal }),
      ),
    writeLocalFile: (input) =>
      runOperation('RepositoryCheckout.writeLocalFile', (signal) =>
        repositoryCheckout.writeLocalFile({ ...input, signal }),
      ),
    update: (input) =>
      runOperation('RepositoryCheckout.update', (signal) => repositoryCheckout.update({ ...input, signal })),
    publish: (input) =>
      runOperation('RepositoryCheckout.publish', (signal) => repositoryCheckout.publish({ ...input, signal })),
  };
}

/** The patches of removed sandboxes, from every provider, which the caller’s machine keeps in `sandbay/saved` of the state directory. Only their owner can read them, and no jail sees them. What pruning saves counts as unread. `rm` and pruning also save the files of a sandbox that has no checkout. */
export interface SavedPatches {
  /** Lists what is saved, from the latest on. */
  list(input?: Omit<sandbay.SavedListInput, 'signal'>): Operation<'SavedPatches.list', readonly sandbay.SavedWork[]>;
  /** Gives a saved patch, for `git apply`. */
  read(input: Omit<sandbay.SavedReadInput, 'signal'>): Operation<'SavedPatches.read', Uint8Array>;
  /** Deletes saved work now, read or not. */
  remove(input: Omit<sandbay.SavedRemoveInput, 'signal'>): Operation<'SavedPatches.remove', void>;
}

export function toSavedPatches(savedPatches: sandbay.SavedPatches): SavedPatches {
  return {
    list: (input) => runOperation('SavedPatches.list', (signal) => savedPatches.list({ ...input, signal })),
    read: (input) => runOperation('SavedPatches.read', (signal) => savedPatches.read({ ...input, signal })),
    remove: (input) => runOperation('SavedPatches.remove', (signal) => savedPatches.remove({ ...input, signal })),
  };
}

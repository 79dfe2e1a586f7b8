// Generated from spec/ by `npm run generate`. Do not edit.

import type { ResultAsync } from 'neverthrow';
import type { SandboxError } from '../errors/sandbox-error.ts';
/** Makes sandboxes and finds them again. */
export interface Provider {
  /** Its kind, such as `local`. */
  readonly name: string;
  /** What can be said of its sandboxes before one exists. */
  readonly knownCapabilities: KnownCapabilities;
  /** Creates a sandbox. If that fails or is aborted, nothing is left. */
  create(input?: ProviderCreateInput): ResultAsync<Sandbox, SandboxError>;
  /** Opens the sandbox with this id, and creates it if there is none. Rivals all get the same one, once it is prepared. It counts as kept, and disposing only closes the handle. One that exists takes `env` and `network`, and ignores the other options. */
  ensure(input: ProviderEnsureInput): ResultAsync<Sandbox, SandboxError>;
  /** Opens a sandbox, running or stopped, from any process. */
  resume(input: ProviderResumeInput): ResultAsync<Sandbox, SandboxError>;
  /** Lists the sandboxes, sorted by id. */
  list(input?: ProviderListInput): ResultAsync<readonly SandboxSummary[], SandboxError>;
  /** Measures a sandbox without opening or starting it. */
  usage(input: ProviderUsageInput): ResultAsync<Usage, SandboxError>;
  /** Stops a sandbox without opening it. */
  stop(input: ProviderStopInput): ResultAsync<void, SandboxError>;
  /** Destroys a sandbox without opening it, also one whose `create` never finished. */
  destroy(input: ProviderDestroyInput): ResultAsync<void, SandboxError>;
  /** Clears what crashed callers left: sandboxes, also half-made ones, and leftovers. With `includeKept`, it removes finished sandboxes too. It lists all that are old enough, or of unknown age. */
  prune(input: ProviderPruneInput): ResultAsync<readonly PruneEntry[], SandboxError>;
  /** Lists the snapshots and prepared templates, sorted by id. */
  listSnapshots(input?: ProviderListSnapshotsInput): ResultAsync<readonly Snapshot[], SandboxError>;
  /** Removes a snapshot or prepared template, once the copies that are being made of it are whole. */
  removeSnapshot(input: ProviderRemoveSnapshotInput): ResultAsync<void, SandboxError>;
  /** Removes and lists the snapshots and prepared templates that are not in use. It also clears what killed callers left half made. */
  pruneSnapshots(input: ProviderPruneSnapshotsInput): ResultAsync<readonly Snapshot[], SandboxError>;
}

/** A place to run commands and keep files. Disposing: Destroys a sandbox that `create` or `fork` gave, and closes a handle that `resume` or `ensure` gave. A sandbox with unread changes in a checkout is stopped and kept instead, and a process warning gives its id. */
export interface Sandbox extends AsyncDisposable {
  /** What `resume` finds it by. */
  readonly id: string;
  /** The name of its provider. */
  readonly provider: string;
  /** Its working directory, which relative paths resolve against. */
  readonly root: string;
  /** What it can do. */
  readonly capabilities: Capabilities;
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports: readonly number[];
  /** Variables that it was given once and has no value for now. */
  readonly missingEnv: readonly string[];
  /** Hosts that it was given request transformations for and has none for now, as after a stop. */
  readonly missingSecrets: readonly string[];
  /** Runs a command to its end. Aborting ends it and all that it started. */
  exec(input: ExecInput): ResultAsync<ExecResult, SandboxError>;
  /** Starts a command and returns at once. Aborting, now or later, ends it and all that it started. */
  spawn(input: SpawnInput): ResultAsync<SandboxProcess, SandboxError>;
  /** Picks up a detached process, running or finished, replaying its output from an offset. */
  attach(input: AttachInput): ResultAsync<SandboxProcess, SandboxError>;
  /** Lists detached processes, running and finished, whoever started them. */
  listProcesses(input?: ListProcessesInput): ResultAsync<readonly ProcessSummary[], SandboxError>;
  /** Ends a process and all that it started. Returns once they are gone: true if any was running. */
  killProcess(input: KillProcessInput): ResultAsync<boolean, SandboxError>;
  /** Starts a command in a terminal, and returns its first output. Aborting the call ends it. */
  startTerminal(input: StartTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Types into a terminal, and returns its new output. `\x03` is Ctrl-C, and `\x04` is Ctrl-D. */
  writeTerminal(input: WriteTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Returns a terminal’s new output. Aborting leaves the terminal running. */
  readTerminal(input: ReadTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Gives a terminal’s bytes from the oldest kept, as they come. Unread bytes pause the command. */
  streamTerminal(input: StreamTerminalInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Resizes a detached terminal, and gives the bytes that draw its screen and then keep it up to date. They end with its command, or when another caller attaches. */
  attachTerminal(input: AttachTerminalInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Changes a terminal’s size, which sends its foreground program `SIGWINCH`. */
  resizeTerminal(input: ResizeTerminalInput): ResultAsync<void, SandboxError>;
  /** Describes a terminal, without counting its output as read. */
  snapshotTerminal(input: SnapshotTerminalInput): ResultAsync<TerminalSnapshot, SandboxError>;
  /** Lists this handle’s terminals and the detached ones, running and lately finished. */
  listTerminals(input?: ListTerminalsInput): ResultAsync<readonly TerminalSummary[], SandboxError>;
  /** Ends all that a terminal started, with `SIGHUP` and then `SIGKILL`, and returns its last output. */
  terminateTerminal(input: TerminateTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Reads a file, or a range of it, into memory. */
  readFile(input: ReadFileInput): ResultAsync<Uint8Array, SandboxError>;
  /** Reads a file of any size, or a range of it, as fast as the stream is consumed. */
  readStream(input: ReadFileInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Reads one page of lines from a file of any size. Only the page leaves the sandbox. */
  readLines(input: ReadLinesInput): ResultAsync<LinePage, SandboxError>;
  /** Writes a file. By default the old content stays until the new is complete. */
  writeFile(input: WriteFileInput): ResultAsync<void, SandboxError>;
  /** Describes a path. */
  stat(input: StatInput): ResultAsync<FileStat, SandboxError>;
  /** Succeeds if a path exists and the sandbox’s user may use it in the given ways. It follows links. */
  checkAccess(input: CheckAccessInput): ResultAsync<void, SandboxError>;
  /** Lists a directory, sorted by name. */
  listDirectory(input: ListDirectoryInput): ResultAsync<readonly DirectoryEntry[], SandboxError>;
  /** Creates a directory. */
  makeDirectory(input: MakeDirectoryInput): ResultAsync<void, SandboxError>;
  /** Creates a private directory with a new name, and gives its absolute path. The caller removes it. */
  makeTemporary(input?: MakeTemporaryInput): ResultAsync<string, SandboxError>;
  /** Copies a file or a tree within the sandbox, with its permissions. */
  copy(input: CopyInput): ResultAsync<void, SandboxError>;
  /** Removes a file, a link or a directory. It never follows a link. */
  remove(input: RemoveInput): ResultAsync<void, SandboxError>;
  /** Moves a path within one file system, replacing a file at the destination. */
  rename(input: RenameInput): ResultAsync<void, SandboxError>;
  /** Creates a symbolic link. */
  symlink(input: SymlinkInput): ResultAsync<void, SandboxError>;
  /** Gives a file a second name. */
  hardLink(input: HardLinkInput): ResultAsync<void, SandboxError>;
  /** Reads what a symbolic link points to. */
  readLink(input: ReadLinkInput): ResultAsync<string, SandboxError>;
  /** Resolves every link in a path. */
  realpath(input: RealpathInput): ResultAsync<string, SandboxError>;
  /** Changes the size, permissions, owner or times of a path. What is left out stays. */
  setAttributes(input: SetAttributesInput): ResultAsync<void, SandboxError>;
  /** Opens a file, which then stays readable and writable even if it is moved or removed. */
  openFile(input: OpenFileInput): ResultAsync<SandboxFile, SandboxError>;
  /** Reports changes to a file or a directory, from when it returns until the stream is cancelled. */
  watch(input: WatchInput): ResultAsync<ReadableStream<WatchEvent>, SandboxError>;
  /** Replaces the exposed ports, and closes the endpoints of those left out. */
  setPorts(input: SetPortsInput): ResultAsync<void, SandboxError>;
  /** Makes an exposed port reachable from the caller, for as long as this handle is open. */
  endpoint(input: EndpointInput): ResultAsync<Endpoint, SandboxError>;
  /** Makes a server on the caller’s side reachable on the sandbox’s loopback. */
  reverseTunnel(input: ReverseTunnelInput): ResultAsync<Tunnel, SandboxError>;
  /** Restricts outbound connections, and closes those that it forbids. It outlasts a stop. Without the `networkPolicy` capability only the one in force is accepted, which is `allow-all` on Sandbay’s other providers. */
  setNetworkPolicy(input: SetNetworkPolicyInput): ResultAsync<void, SandboxError>;
  /** Lists recent denials, oldest first, also those from while no caller was attached. */
  listDenials(input?: ListDenialsInput): ResultAsync<readonly Denial[], SandboxError>;
  /** Reports each denial, from when it returns until the stream is cancelled. */
  watchDenials(input?: WatchDenialsInput): ResultAsync<ReadableStream<Denial>, SandboxError>;
  /** Replaces all request transformations. */
  setRequestTransformations(input: SetRequestTransformationsInput): ResultAsync<void, SandboxError>;
  /** Adds request transformations. One with the same `match` as an earlier one replaces it, or, if it sets no header, removes it. */
  addRequestTransformations(input: AddRequestTransformationsInput): ResultAsync<void, SandboxError>;
  /** Stores a copy of root, HOME and /tmp, for `create({snapshot})`. Processes are paused meanwhile. */
  snapshot(input?: SnapshotInput): ResultAsync<Snapshot, SandboxError>;
  /** Creates a sandbox from a copy of root, HOME and /tmp, with the same walls, ports and network policy. Processes are paused meanwhile, and are not copied. */
  fork(input?: ForkInput): ResultAsync<Sandbox, SandboxError>;
  /** Measures its memory, CPU time and disk. It takes about as long as `du` does. */
  usage(input?: UsageInput): ResultAsync<Usage, SandboxError>;
  /** Lets go of the sandbox. This handle’s attached processes, terminals and endpoints end; all else goes on. It counts as kept on purpose. */
  close(input?: CloseInput): ResultAsync<void, SandboxError>;
  /** Ends every process, whoever started it, and keeps the files. It counts as kept on purpose, and can be repeated. */
  stop(input?: StopInput): ResultAsync<void, SandboxError>;
  /** Stops the sandbox and removes what Sandbay created for it. It can be repeated. */
  destroy(input?: DestroyInput): ResultAsync<void, SandboxError>;
}

/** A command that `spawn` started. Disposing: Kills it, unless it is detached. */
export interface SandboxProcess extends AsyncDisposable {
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
  write(input: ProcessWriteInput): ResultAsync<void, SandboxError>;
  /** Ends its standard input, after earlier writes. */
  closeStdin(input?: ProcessCloseStdinInput): ResultAsync<void, SandboxError>;
  /** Waits for it to end. It can be called at any time, and again. */
  wait(input?: ProcessWaitInput): ResultAsync<Exit, SandboxError>;
  /** Tells whether it has yet to end, without waiting. */
  isRunning(input?: ProcessIsRunningInput): ResultAsync<boolean, SandboxError>;
  /** Changes `detached` for a process that this caller spawned. */
  setDetached(input: ProcessSetDetachedInput): ResultAsync<void, SandboxError>;
  /** Ends it and all that it started, and returns once they are gone. */
  kill(input?: ProcessKillInput): ResultAsync<void, SandboxError>;
}

/** An open file with a position. It closes at the latest with the sandbox’s handle that opened it. Disposing: Closes it. */
export interface SandboxFile extends AsyncDisposable {
  /** Reads from the position, and moves it. At the end of the file it gives no bytes. */
  read(input: FileReadInput): ResultAsync<Uint8Array, SandboxError>;
  /** Writes at the position, and moves it. With an `a` flag it writes at the end, and the position stays. */
  write(input: FileWriteInput): ResultAsync<void, SandboxError>;
  /** Moves the position, and gives the new one. */
  seek(input: FileSeekInput): ResultAsync<number, SandboxError>;
  /** Cuts the file or fills it with zeros. Without an `a` flag, a position past the new end moves to it. */
  truncate(input: FileTruncateInput): ResultAsync<void, SandboxError>;
  /** Describes the file. */
  stat(input?: FileStatInput): ResultAsync<FileStat, SandboxError>;
  /** Waits until what was written is on the disk. */
  sync(input?: FileSyncInput): ResultAsync<void, SandboxError>;
  /** Closes the file. It can be repeated. */
  close(input?: FileCloseInput): ResultAsync<void, SandboxError>;
}

/** A listener in the sandbox that leads to a server on the caller’s side. Disposing: Closes it. */
export interface Tunnel extends AsyncDisposable {
  /** Its port on the sandbox’s `127.0.0.1`. */
  readonly port: number;
  /** Stops listening and ends its connections. */
  close(input?: TunnelCloseInput): ResultAsync<void, SandboxError>;
}

/** Gives each session a checkout of its own, in any sandbox that has git. */
export interface Workspace {
  /** Checks the source out for a new session, or finds the checkout of one that exists. */
  open(input: WorkspaceOpenInput): ResultAsync<Checkout, SandboxError>;
  /** Gives a template for `create` that runs the set-up, once where there are snapshots. `open` then adopts the result. */
  template(input?: WorkspaceTemplateInput): ResultAsync<Template, SandboxError>;
  /** Closes a session by its id, even one that has lost a checkout. One that is not there is no error. */
  close(input: WorkspaceCloseInput): ResultAsync<void, SandboxError>;
  /** Gives the changes of a closed session: the latest that are unread, or else the latest. */
  recover(input: WorkspaceCloseInput): ResultAsync<RecoveredWork, SandboxError>;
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
  /** Runs a command as the sandbox’s `exec` does, in the checkout. */
  exec(input: CheckoutExecInput): ResultAsync<ExecResult, SandboxError>;
  /** Starts a command as the sandbox’s `spawn` does, in the checkout. */
  spawn(input: CheckoutSpawnInput): ResultAsync<SandboxProcess, SandboxError>;
  /** Reads a file as the sandbox’s `readFile` does. */
  readFile(input: CheckoutReadFileInput): ResultAsync<Uint8Array, SandboxError>;
  /** Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch. */
  writeFile(input: CheckoutWriteFileInput): ResultAsync<void, SandboxError>;
  /** Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ. */
  changes(input?: CheckoutChangesInput): ResultAsync<Uint8Array, SandboxError>;
  /** Lists the files in that patch. This does not count as reading the changes. */
  changedFiles(input?: CheckoutChangedFilesInput): ResultAsync<readonly ChangedFile[], SandboxError>;
  /** Writes a file whose path stays out of every patch, whether or not the repository tracks it. */
  writeLocalFile(input: CheckoutWriteLocalFileInput): ResultAsync<void, SandboxError>;
  /** Moves `base` to the commit that the source has now, and carries the agent’s work along. */
  update(input?: CheckoutUpdateInput): ResultAsync<Updated, SandboxError>;
  /** Commits the patch and pushes it, from the caller’s side and as the caller. It never forces. */
  publish(input: CheckoutPublishInput): ResultAsync<Published, SandboxError>;
  /** Finds one of `repositories`. */
  repository(input: CheckoutRepositoryInput): ResultAsync<RepositoryCheckout, SandboxError>;
  /** Saves the files that a patch covers, and gives an id that lasts until the session is closed. */
  checkpoint(input?: CheckoutCheckpointInput): ResultAsync<string, SandboxError>;
  /** Puts the files back as they were at a checkpoint. Ignored and local files are left alone. */
  restore(input?: CheckoutRestoreInput): ResultAsync<Restored, SandboxError>;
  /** Keeps the checkout for a later `open`. This handle can then no longer run commands or change files. */
  suspend(input?: CheckoutSuspendInput): ResultAsync<void, SandboxError>;
  /** Removes the checkout, and keeps its last patch for the workspace’s `recover`. It can be repeated. */
  close(input?: CheckoutCloseInput): ResultAsync<void, SandboxError>;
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
  /** Runs a command as the sandbox’s `exec` does, in the checkout. */
  exec(input: CheckoutExecInput): ResultAsync<ExecResult, SandboxError>;
  /** Starts a command as the sandbox’s `spawn` does, in the checkout. */
  spawn(input: CheckoutSpawnInput): ResultAsync<SandboxProcess, SandboxError>;
  /** Reads a file as the sandbox’s `readFile` does. */
  readFile(input: CheckoutReadFileInput): ResultAsync<Uint8Array, SandboxError>;
  /** Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch. */
  writeFile(input: CheckoutWriteFileInput): ResultAsync<void, SandboxError>;
  /** Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ. */
  changes(input?: CheckoutChangesInput): ResultAsync<Uint8Array, SandboxError>;
  /** Lists the files in that patch. This does not count as reading the changes. */
  changedFiles(input?: CheckoutChangedFilesInput): ResultAsync<readonly ChangedFile[], SandboxError>;
  /** Writes a file whose path stays out of every patch, whether or not the repository tracks it. */
  writeLocalFile(input: CheckoutWriteLocalFileInput): ResultAsync<void, SandboxError>;
  /** Moves `base` to the commit that the source has now, and carries the agent’s work along. */
  update(input?: CheckoutUpdateInput): ResultAsync<Updated, SandboxError>;
  /** Commits the patch and pushes it, from the caller’s side and as the caller. It never forces. */
  publish(input: CheckoutPublishInput): ResultAsync<Published, SandboxError>;
}

/** The patches of removed sandboxes, from every provider, which the caller’s machine keeps in `sandbay/saved` of the state directory. Only their owner can read them, and no jail sees them. What pruning saves counts as unread. `rm` and pruning also save the files of a sandbox that has no checkout. */
export interface SavedPatches {
  /** Lists what is saved, from the latest on. */
  list(input?: SavedListInput): ResultAsync<readonly SavedWork[], SandboxError>;
  /** Gives a saved patch, for `git apply`. */
  read(input: SavedReadInput): ResultAsync<Uint8Array, SandboxError>;
  /** Deletes saved work now, read or not. */
  remove(input: SavedRemoveInput): ResultAsync<void, SandboxError>;
}

/** The operations that run inside a sandbox. */
export interface Machine {
  /** Reads a file, or a range of it, into memory. */
  readFile(input: ReadFileInput): ResultAsync<Uint8Array, SandboxError>;
  /** Reads a file of any size, or a range of it, as fast as the stream is consumed. */
  readStream(input: ReadFileInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Reads one page of lines from a file of any size. Only the page leaves the sandbox. */
  readLines(input: ReadLinesInput): ResultAsync<LinePage, SandboxError>;
  /** Writes a file. By default the old content stays until the new is complete. */
  writeFile(input: WriteFileInput): ResultAsync<void, SandboxError>;
  /** Describes a path. */
  stat(input: StatInput): ResultAsync<FileStat, SandboxError>;
  /** Succeeds if a path exists and the sandbox’s user may use it in the given ways. It follows links. */
  checkAccess(input: CheckAccessInput): ResultAsync<void, SandboxError>;
  /** Lists a directory, sorted by name. */
  listDirectory(input: ListDirectoryInput): ResultAsync<readonly DirectoryEntry[], SandboxError>;
  /** Creates a directory. */
  makeDirectory(input: MakeDirectoryInput): ResultAsync<void, SandboxError>;
  /** Creates a private directory with a new name, and gives its absolute path. The caller removes it. */
  makeTemporary(input?: MakeTemporaryInput): ResultAsync<string, SandboxError>;
  /** Copies a file or a tree within the sandbox, with its permissions. */
  copy(input: CopyInput): ResultAsync<void, SandboxError>;
  /** Removes a file, a link or a directory. It never follows a link. */
  remove(input: RemoveInput): ResultAsync<void, SandboxError>;
  /** Moves a path within one file system, replacing a file at the destination. */
  rename(input: RenameInput): ResultAsync<void, SandboxError>;
  /** Creates a symbolic link. */
  symlink(input: SymlinkInput): ResultAsync<void, SandboxError>;
  /** Gives a file a second name. */
  hardLink(input: HardLinkInput): ResultAsync<void, SandboxError>;
  /** Reads what a symbolic link points to. */
  readLink(input: ReadLinkInput): ResultAsync<string, SandboxError>;
  /** Resolves every link in a path. */
  realpath(input: RealpathInput): ResultAsync<string, SandboxError>;
  /** Changes the size, permissions, owner or times of a path. What is left out stays. */
  setAttributes(input: SetAttributesInput): ResultAsync<void, SandboxError>;
  /** Opens a file, which then stays readable and writable even if it is moved or removed. */
  openDescriptor(input: OpenFileInput): ResultAsync<number, SandboxError>;
  /** Reads a range. */
  readDescriptor(input: MachineReadDescriptorInput): ResultAsync<Uint8Array, SandboxError>;
  /** Writes all of `content`. */
  writeDescriptor(input: MachineWriteDescriptorInput): ResultAsync<void, SandboxError>;
  /** Cuts the file or fills it with zeros. */
  truncateDescriptor(input: MachineTruncateDescriptorInput): ResultAsync<void, SandboxError>;
  /** Describes the file. */
  statDescriptor(input: MachineStatDescriptorInput): ResultAsync<FileStat, SandboxError>;
  /** Waits until what was written is on the disk. */
  syncDescriptor(input: MachineSyncDescriptorInput): ResultAsync<void, SandboxError>;
  /** Closes the file. It can be repeated. */
  closeDescriptor(input: MachineCloseDescriptorInput): ResultAsync<void, SandboxError>;
  /** Lists detached processes, running and finished, whoever started them. */
  listProcesses(input?: ListProcessesInput): ResultAsync<readonly ProcessSummary[], SandboxError>;
  /** Ends a process and all that it started. Returns once they are gone: true if any was running. */
  killProcess(input: KillProcessInput): ResultAsync<boolean, SandboxError>;
  /** Types into a terminal, and returns its new output. `\x03` is Ctrl-C, and `\x04` is Ctrl-D. */
  writeTerminal(input: WriteTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Returns a terminal’s new output. Aborting leaves the terminal running. */
  readTerminal(input: ReadTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Gives a terminal’s bytes from the oldest kept, as they come. Unread bytes pause the command. */
  streamTerminal(input: StreamTerminalInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Resizes a detached terminal, and gives the bytes that draw its screen and then keep it up to date. They end with its command, or when another caller attaches. */
  attachTerminal(input: AttachTerminalInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Changes a terminal’s size, which sends its foreground program `SIGWINCH`. */
  resizeTerminal(input: ResizeTerminalInput): ResultAsync<void, SandboxError>;
  /** Describes a terminal, without counting its output as read. */
  snapshotTerminal(input: SnapshotTerminalInput): ResultAsync<TerminalSnapshot, SandboxError>;
  /** Lists this handle’s terminals and the detached ones, running and lately finished. */
  listTerminals(input?: ListTerminalsInput): ResultAsync<readonly TerminalSummary[], SandboxError>;
  /** Ends all that a terminal started, with `SIGHUP` and then `SIGKILL`, and returns its last output. */
  terminateTerminal(input: TerminateTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Starts a command in a terminal, and returns its first output. Aborting the call ends it. */
  openTerminal(input: MachineOpenTerminalInput): ResultAsync<TerminalOutput, SandboxError>;
  /** Runs a command to its end. Aborting ends it and all that it started. */
  run(input: MachineRunInput): ResultAsync<RawExecResult, SandboxError>;
  /** Gives the output of the `run` that names it. Each chunk starts with 0 for stdout or 1 for stderr. */
  openTap(input: MachineOpenTapInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Starts a command and returns at once. Aborting, now or later, ends it and all that it started. */
  start(input: MachineStartInput): ResultAsync<RawProcess, SandboxError>;
  /** Picks up a detached process, running or finished, replaying its output from an offset. */
  follow(input: AttachInput): ResultAsync<RawProcess, SandboxError>;
  /** Writes to a process’s standard input, or without `content` ends it. */
  writeStdin(input: MachineWriteStdinInput): ResultAsync<void, SandboxError>;
  /** Tells whether a process has yet to end. */
  isProcessRunning(input: MachineIsProcessRunningInput): ResultAsync<boolean, SandboxError>;
  /** Frees a process from the session that started it, or ties it to it again. */
  setProcessDetached(input: MachineSetProcessDetachedInput): ResultAsync<void, SandboxError>;
  /** Returns once a process has ended and nothing holds its output open. */
  awaitSilence(input: MachineAwaitSilenceInput): ResultAsync<void, SandboxError>;
  /** Like `watch`, with each chunk one event as JSON. */
  watchChanges(input: WatchInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Tells whether a server has bound a port. */
  isListening(input: MachineIsListeningInput): ResultAsync<boolean, SandboxError>;
  /** Connects to a port on loopback, and gives the bytes that come back. */
  connect(input: MachineConnectInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Listens on loopback until `unlisten` or the session’s end, and gives the port. */
  listen(input: MachineListenInput): ResultAsync<number, SandboxError>;
  /** Waits for the next connection. The caller asks, so a host can never open one unasked. */
  accept(input: MachineAcceptInput): ResultAsync<ReadableStream<Uint8Array>, SandboxError>;
  /** Stops listening. */
  unlisten(input: MachineUnlistenInput): ResultAsync<void, SandboxError>;
  /** Lists what a jail’s relays refused while no gateway ran. */
  listRefusals(input?: MachineListRefusalsInput): ResultAsync<readonly Refusal[], SandboxError>;
  /** Tells whether the sandbox has a process, or a caller that is not only looking. */
  isInUse(input?: MachineIsInUseInput): ResultAsync<boolean, SandboxError>;
  /** Ends every process of the sandbox, then the host. */
  shutdown(input?: MachineShutdownInput): ResultAsync<void, SandboxError>;
}

/** Keeps the sandboxes of one machine: their store, jails, gateways and copies. */
export interface Supervisor {
  /** Tells what stands in the way of jails and of their copies. */
  checkMachine(input?: SupervisorCheckMachineInput): ResultAsync<MachineProblems, SandboxError>;
  /** Stores a new sandbox. A repeat with the same nonce gives that one. */
  create(input: SupervisorCreateInput): ResultAsync<Located, SandboxError>;
  /** Finds a sandbox, and mends a record that is lost. */
  find(input: SupervisorFindInput): ResultAsync<Located, SandboxError>;
  /** Looks without starting. */
  inspect(
    input: SupervisorInspectInput,
  ): ResultAsync<{ readonly running: boolean; readonly record: SandboxRecord }, SandboxError>;
  /** Lists the sandboxes. */
  list(input?: SupervisorListInput): ResultAsync<readonly SandboxSummary[], SandboxError>;
  /** Removes what belongs to no sandbox. */
  clearLeftovers(input: SupervisorClearLeftoversInput): ResultAsync<readonly PruneEntry[], SandboxError>;
  /** Changes a record. */
  save(input: SupervisorSaveInput): ResultAsync<SandboxRecord, SandboxError>;
  /** Measures a sandbox without starting it. */
  usage(input: SupervisorUsageInput): ResultAsync<Usage, SandboxError>;
  /** Ends every process of a sandbox. */
  stop(input: SupervisorUsageInput): ResultAsync<void, SandboxError>;
  /** Stops a sandbox, and removes its directory. */
  destroy(input: SupervisorUsageInput): ResultAsync<void, SandboxError>;
  /** Starts a host if need be, and joins a branch to it. */
  reachHost(input: SupervisorReachHostInput): ResultAsync<Reached, SandboxError>;
  /** Joins a branch to a host, and tells whether that was running. */
  rejoinHost(input: SupervisorReachHostInput): ResultAsync<boolean, SandboxError>;
  /** Joins a branch to a gateway. */
  reachGateway(
    input: SupervisorReachGatewayInput,
  ): ResultAsync<{ readonly joined: boolean; readonly lastWords: string }, SandboxError>;
  /** Records a use, and cancels all claims on the sandbox’s removal. */
  noteUse(input: SupervisorUsageInput): ResultAsync<void, SandboxError>;
  /** Claims the removal of a sandbox, and gives the time since its last use. */
  claimRemoval(input: SupervisorClaimRemovalInput): ResultAsync<number, SandboxError>;
  /** Tells whether a sandbox has a caller or a process. */
  isInUse(input: SupervisorUsageInput): ResultAsync<boolean, SandboxError>;
  /** Puts it out of reach, unless the claim was cancelled. */
  commitRemoval(input: SupervisorClaimRemovalInput): ResultAsync<boolean, SandboxError>;
  /** Gives a claim up, unless it was committed. */
  releaseRemoval(input: SupervisorClaimRemovalInput): ResultAsync<void, SandboxError>;
  /** Stores a copy. */
  snapshot(input: SupervisorSnapshotInput): ResultAsync<Snapshot, SandboxError>;
  /** Copies a sandbox. */
  fork(input: SupervisorForkInput): ResultAsync<Located, SandboxError>;
  /** Stores a new sandbox with a snapshot’s files. */
  restore(input: SupervisorRestoreInput): ResultAsync<Located, SandboxError>;
  /** Begins a start from a template. */
  startTemplate(input: SupervisorStartTemplateInput): ResultAsync<TemplateStep, SandboxError>;
  /** Goes on once the caller has prepared it. */
  finishTemplate(input: SupervisorFinishTemplateInput): ResultAsync<TemplateStep, SandboxError>;
  /** Lists the snapshots and prepared templates, sorted by id. */
  listSnapshots(input?: ProviderListSnapshotsInput): ResultAsync<readonly Snapshot[], SandboxError>;
  /** Removes a snapshot or prepared template, once the copies that are being made of it are whole. */
  removeSnapshot(input: ProviderRemoveSnapshotInput): ResultAsync<void, SandboxError>;
  /** Removes and lists the snapshots and prepared templates that are not in use. It also clears what killed callers left half made. */
  pruneSnapshots(input: ProviderPruneSnapshotsInput): ResultAsync<readonly Snapshot[], SandboxError>;
}

/** The values of a request as the call gave them. They are for programs, and are not safe to print. */
export interface ExactCommand {
  /** The script, or `argv` quoted as a shell would need it. */
  readonly command: string;
  /** The absolute directory. */
  readonly cwd: string;
  /** The names of the variables. */
  readonly envNames: readonly string[];
  /** All of the input that is known so far. */
  readonly stdin: Uint8Array;
}

/** A resolver’s answer. `decline` and `cancel` both give `Declined`, and `details.decision` tells them apart. */
export type ApprovalDecision = 'accept' | 'acceptForSession' | 'decline' | 'cancel';

/** A command that waits for a decision. Outside `exact`, control characters are escaped, so its text is safe to print. */
export interface ApprovalRequest {
  /** The sandbox that it would run in. */
  readonly sandboxId: string;
  /** The whole question in several lines, for the person who decides. */
  readonly summary: string;
  /** The script, or `argv` quoted as a shell would need it. Line breaks and tabs stay. */
  readonly command: string;
  /** The absolute directory that it would start in. */
  readonly cwd: string;
  /** The names of the variables that the call sets, never their values. */
  readonly envNames: readonly string[];
  /** Its standard input as text, or the first and last 2 KiB of it. Empty if it has none. */
  readonly stdin: string;
  /** Whether more input can follow, from a stream, `write` or a terminal. */
  readonly stdinOpen: boolean;
  /** The same values, whole and not escaped. */
  readonly exact: ExactCommand;
  /** Whether it asks to run outside the jail. */
  readonly escalate: boolean;
  /** Why it needs approval, worded for the person who decides. */
  readonly reason: string;
  /** The answers to offer. It lacks `acceptForSession` where nothing can be remembered. */
  readonly decisions: readonly ApprovalDecision[];
  /** Fires when the answer is no longer needed: the call was aborted, or the handle closed. */
  readonly signal: AbortSignal;
}

/** What to do with the simple commands that start with some words. The longest prefix wins, then the strictest. */
export interface ApprovalRule {
  /** The words, as a list or with spaces between them, without patterns or quotes. An empty list matches every command. */
  readonly prefix: string | readonly string[];
  /** Whether it runs, goes to the resolver, or is `Declined`. */
  readonly decision: 'allow' | 'ask' | 'deny';
  /** Added to the request or the error. */
  readonly reason?: string | undefined;
}

/** Which commands need approval, and who gives it. Rules guide; only a jail enforces. */
export interface Approvals {
  /** Decides. Without one, or if it throws or answers anything else, a command that asks is `Declined`. */
  readonly resolver?: ((request: ApprovalRequest) => ApprovalDecision | PromiseLike<ApprovalDecision>) | undefined;
  /** Applied to each simple command of a script. */
  readonly rules?: readonly ApprovalRule[] | undefined;
}

/** The options of `local`. */
export interface LocalOptions {
  /** Where sandboxes are kept. Default: `sandbay/sandboxes` in the user’s state directory. */
  readonly directory?: string | undefined;
  /** An existing directory for new sandboxes to work in. It is never deleted. */
  readonly root?: string | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** The options of `native`. */
export interface NativeOptions {
  /** Where sandboxes are kept. Default: `sandbay/sandboxes` in the user’s state directory. */
  readonly directory?: string | undefined;
  /** An existing directory for new sandboxes to work in. It is never deleted. */
  readonly root?: string | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
  /** More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only. */
  readonly readable?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read and write. */
  readonly writable?: readonly string[] | undefined;
  /** Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened. */
  readonly hidden?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd. */
  readonly cgroup?: string | undefined;
  /** How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB. */
  readonly maxTemplateBytes?: number | undefined;
}

/** The options of `ssh`. Each wins over the SSH config. */
export interface SshOptions {
  /** A name, an address or an alias from the SSH config, as `[user@]host[:port]`. */
  readonly host: string;
  /** Default: the config’s, or 22. */
  readonly port?: number | undefined;
  /** Default: the config’s, or the caller’s own. */
  readonly username?: string | undefined;
  /** The only SSH config to read, or `none`. Default: the user’s and the system’s. */
  readonly configFile?: string | undefined;
  /** The only key that logs in. Default: the agent’s, the config’s or the usual files. */
  readonly identityFile?: string | undefined;
  /** Unlocks a key file. With it, ssh2 connects in place of OpenSSH’s client. */
  readonly passphrase?:
    | (string | ((question: { file: string }) => string | undefined | PromiseLike<string | undefined>))
    | undefined;
  /** The account’s password. A function also answers other prompts, and those of jump hosts. With it, ssh2 connects in place of OpenSSH’s client. */
  readonly password?:
    | (
        | string
        | ((question: {
            host: string;
            username: string;
            prompt: string;
          }) => string | undefined | PromiseLike<string | undefined>)
      )
    | undefined;
  /** The only file of host keys to trust. Default: those that `ssh` uses. */
  readonly knownHostsFile?: string | undefined;
  /** Trusts and records an unknown host’s key. A changed key is still refused. Default: the config’s StrictHostKeyChecking. */
  readonly acceptNewHostKey?: boolean | undefined;
  /** How long each host may take to answer. Default: the config’s, or 30 seconds. */
  readonly connectTimeoutMs?: number | undefined;
  /** The server’s MaxSessions, which it does not tell. Without Node there, commands queue within it. Default: 10. */
  readonly maxSessions?: number | undefined;
  /** Where sandboxes are kept on that machine. Default: `sandbay/sandboxes` in the account’s state directory. */
  readonly directory?: string | undefined;
  /** An existing directory on that machine for new sandboxes to work in. It is never deleted. */
  readonly root?: string | undefined;
  /** How long a dropped link may take to come back. Default: 60,000. */
  readonly reconnectGraceMs?: number | undefined;
  /** Whether commands start from the account’s login environment. Default: true. */
  readonly loginShell?: boolean | undefined;
  /** Puts each sandbox in a jail there, as `native` does here. The machine needs Linux, bubblewrap and Node 22.12 or later. The options of a jail need it, and their paths are that machine’s. */
  readonly isolate?: boolean | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only. */
  readonly readable?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read and write. */
  readonly writable?: readonly string[] | undefined;
  /** Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened. */
  readonly hidden?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd. */
  readonly cgroup?: string | undefined;
  /** How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB. */
  readonly maxTemplateBytes?: number | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** How to create a Coder workspace. */
export interface CoderCreateSettings {
  /** The template to create it from. */
  readonly template: string;
  /** Default: the active version. */
  readonly templateVersion?: string | undefined;
  /** A preset, whose values beat `parameters`. `none` turns the default preset off. */
  readonly preset?: string | undefined;
  /** The template’s parameters. They beat `parameterFile`. */
  readonly parameters?: Readonly<Record<string, string | number | boolean | readonly string[]>> | undefined;
  /** A YAML file of parameters, on the caller’s side. */
  readonly parameterFile?: string | undefined;
  /** Takes the template’s defaults for the rest. Default: false. */
  readonly useParameterDefaults?: boolean | undefined;
  /** Parameters for the first build only. */
  readonly ephemeralParameters?: Readonly<Record<string, string | number | boolean | readonly string[]>> | undefined;
  /** When Coder stops it by itself, such as `8h`. */
  readonly stopAfter?: string | undefined;
  /** Whether a start takes the newest template version. */
  readonly automaticUpdates?: ('always' | 'never') | undefined;
  /** The organization, where several have a template of that name. */
  readonly org?: string | undefined;
  /** The owner of a workspace whose name is derived. Default: the user who is logged in. */
  readonly owner?: string | undefined;
  /** What to do if the workspace exists. Default: `attach`. */
  readonly ifExists?: ('attach' | 'error') | undefined;
  /** Starts a derived name. Default: `agent`. */
  readonly namePrefix?: string | undefined;
  /** Checks first that `preset` exists. Default: true. */
  readonly validate?: boolean | undefined;
}

/** The options of `coder`. */
export interface CoderOptions {
  /** `[owner/]name[.agent]`, or a function that gives it for a sandbox’s id. Default: derived from the id. */
  readonly workspace?: (string | ((id: string) => string)) | undefined;
  /** Creates the workspace if there is none. */
  readonly create?: CoderCreateSettings | undefined;
  /** How long to wait for the workspace’s agent. Default: 300,000. */
  readonly readyTimeoutMs?: number | undefined;
  /** The exposed ports of a sandbox that is created with none. */
  readonly ports?: readonly number[] | undefined;
  /** An existing directory for new sandboxes to work in. */
  readonly defaultWorkingDirectory?: string | undefined;
  /** Whether `stop` stops the workspace and `destroy` deletes it. Default: only one that `create` made. */
  readonly ownsLifecycle?: boolean | undefined;
  /** Starts a stopped workspace. Default: with `create`, or when the workspace is owned. */
  readonly ensureStarted?: boolean | undefined;
  /** Coder’s CLI. Default: `coder` on PATH. */
  readonly coderBinary?: string | undefined;
  /** The deployment. Default: the CLI’s own login. */
  readonly url?: string | undefined;
  /** A session token. Default: the CLI’s own login. */
  readonly token?: string | undefined;
  /** More variables for the CLI. They do not reach the sandbox. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether `coder ssh` itself waits for start-up scripts. Default: `no`. */
  readonly waitMode?: ('yes' | 'no' | 'auto') | undefined;
  /** Starts from the environment of a login shell. Default: true. */
  readonly loginShell?: boolean | undefined;
  /** Where sandboxes are kept on that machine. Default: `sandbay/sandboxes` in the account’s state directory. */
  readonly directory?: string | undefined;
  /** How long a dropped link may take to come back. Default: 60,000. */
  readonly reconnectGraceMs?: number | undefined;
  /** Puts each sandbox in a jail there, as `native` does here. The machine needs Linux, bubblewrap and Node 22.12 or later. The options of a jail need it, and their paths are that machine’s. */
  readonly isolate?: boolean | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only. */
  readonly readable?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read and write. */
  readonly writable?: readonly string[] | undefined;
  /** Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened. */
  readonly hidden?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd. */
  readonly cgroup?: string | undefined;
  /** How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB. */
  readonly maxTemplateBytes?: number | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** The options of `launcher`. */
export interface LauncherOptions {
  /** The command, such as `docker exec -i box`. Sandbay appends `sh -c` and a script. */
  readonly argv: readonly string[];
  /** Append only `sh`, and send the script on stdin: for a command that joins its arguments into one line. */
  readonly scriptOnStdin?: boolean | undefined;
  /** Where sandboxes are kept on that machine. Default: `sandbay/sandboxes` in the account’s state directory. */
  readonly directory?: string | undefined;
  /** An existing directory on that machine for new sandboxes to work in. It is never deleted. */
  readonly root?: string | undefined;
  /** How long a dropped link may take to come back. Default: 60,000. */
  readonly reconnectGraceMs?: number | undefined;
  /** Whether commands start from a login environment. Default: false, which keeps the PATH of a container’s image. */
  readonly loginShell?: boolean | undefined;
  /** Puts each sandbox in a jail there, as `native` does here. The machine needs Linux, bubblewrap and Node 22.12 or later. The options of a jail need it, and their paths are that machine’s. */
  readonly isolate?: boolean | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only. */
  readonly readable?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read and write. */
  readonly writable?: readonly string[] | undefined;
  /** Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened. */
  readonly hidden?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd. */
  readonly cgroup?: string | undefined;
  /** How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB. */
  readonly maxTemplateBytes?: number | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** The options of `container`. */
export interface ContainerOptions {
  /** What new sandboxes start from, such as `node:24`. It is pulled if the engine lacks it. Without it, the provider only finds sandboxes and snapshots that exist. */
  readonly image?: string | undefined;
  /** The command that runs new containers. Default: whichever answers, Docker first. */
  readonly engine?: ('docker' | 'podman') | undefined;
  /** Where the records of sandboxes are kept, on this machine. Default: `sandbay/sandboxes` in the user’s state directory. */
  readonly directory?: string | undefined;
  /** Variables of the caller to pass on, beyond TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** Gets each line of the engine’s progress while an image is pulled, without control codes. */
  readonly onPull?: ((pull: { image: string; progress: string }) => void) | undefined;
  /** How long a dropped link may take to come back. Default: 60,000. */
  readonly reconnectGraceMs?: number | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** Where a pod keeps its sandbox’s files. */
export interface PodVolume {
  /** The class of its claim. Default: the cluster’s default class. */
  readonly storageClass?: string | undefined;
  /** Its size in MiB. Default: 10,240 for a claim, and no limit for an ephemeral volume. A pod that outgrows an ephemeral one is evicted. */
  readonly sizeMb?: number | undefined;
  /** Uses the node’s disk in place of a claim. The pod starts sooner, and its files go with it. Default: false. */
  readonly ephemeral?: boolean | undefined;
}

/** Your part of each pod. Objects are merged, lists are added to, and `null` removes a field. Items of one `name` are merged, and mounts of one `mountPath`. Sandbay’s container is named `sandbox`. A change to what Sandbay needs, such as that container’s command or volume, is `InvalidInput`. It is stored in the cluster in the clear. */
export interface PodTemplate {
  /** The pod’s `labels` and `annotations`. */
  readonly metadata?:
    | {
        readonly labels?: Readonly<Record<string, string>> | undefined;
        readonly annotations?: Readonly<Record<string, string>> | undefined;
      }
    | undefined;
  /** Any fields of a pod’s `spec`, such as `nodeSelector`, `tolerations` or `imagePullSecrets`. */
  readonly spec?: Readonly<Record<string, unknown>> | undefined;
}

/** The options of `kubernetes`. */
export interface KubernetesOptions {
  /** What new sandboxes start from, such as `node:24`. Without it, the provider only finds sandboxes that exist. */
  readonly image?: string | undefined;
  /** It must exist. Default: the context’s. */
  readonly namespace?: string | undefined;
  /** A context of the kubeconfig. Default: the current one. A provider stays with the context and namespace that first answer it. */
  readonly context?: string | undefined;
  /** Default: what `kubectl` finds by itself, such as `KUBECONFIG` or a pod’s account. */
  readonly kubeconfig?: string | undefined;
  /** The program. Default: `kubectl` on PATH. */
  readonly kubectl?: string | undefined;
  /** Builds a jail inside each pod, so that network policies and secrets work. The image needs bubblewrap and Node 22.12 or later. The options of a jail need it, and their paths are the image’s. `cgroup`, layered `storage` and `maxTemplateBytes` are `Unsupported`. */
  readonly isolate?: boolean | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only. */
  readonly readable?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read and write. */
  readonly writable?: readonly string[] | undefined;
  /** Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened. */
  readonly hidden?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd. */
  readonly cgroup?: string | undefined;
  /** How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB. */
  readonly maxTemplateBytes?: number | undefined;
  /** Default: a claim of 10 GiB in the default storage class. */
  readonly volume?: PodVolume | undefined;
  /** The id of the user and group that run commands. With 0, for an image that needs root, the pod passes the `baseline` standard and not `restricted`. `image` takes the image’s own user, which must be a number other than 0. Default: 1000. */
  readonly user?: (number | 'image') | undefined;
  /** The pod’s RuntimeClass, such as one for gVisor or Kata. */
  readonly runtimeClassName?: string | undefined;
  /** Is merged into each pod. */
  readonly podTemplate?: PodTemplate | undefined;
  /** How long a pod may take to start, with a new node, its volume and its image. What cannot get better fails sooner, and a cluster that hangs gets up to 15 seconds more. Default: 600,000, but 45,000 for a pod that no node takes and no autoscaler answers for. */
  readonly readyTimeoutMs?: number | undefined;
  /** Gets the cluster’s reason, without control codes, whenever a pod waits for something new, such as a node or its image. */
  readonly onWait?: ((wait: { id: string; reason: string }) => void) | undefined;
  /** How long a dropped link may take to come back. Default: 60,000. */
  readonly reconnectGraceMs?: number | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** A process on a machine, with its streams as exact bytes. */
export interface CustomProcess {
  /** Its input. Without it, the sandbox is driven through sh even where there is Node. */
  readonly stdin?: WritableStream<Uint8Array> | undefined;
  /** Its output. */
  readonly stdout: AsyncIterable<Uint8Array>;
  /** Its error output. */
  readonly stderr: AsyncIterable<Uint8Array>;
  /** Gives its exit code, or rejects if the link is lost. */
  readonly wait: () => PromiseLike<number>;
  /** Lets go of it. Nothing relies on this reaching the process. */
  readonly kill?: (() => unknown) | undefined;
}

/** The container, virtual machine or directory of one sandbox. */
export interface CustomMachine {
  /** Starts `sh` there with these arguments. Gives a child process with three pipes, or the streams of one. */
  readonly spawn: (input: {
    argv: readonly [string, ...string[]];
  }) =>
    | import('node:child_process').ChildProcess
    | CustomProcess
    | PromiseLike<import('node:child_process').ChildProcess | CustomProcess>;
  /** Removes it, running or stopped. */
  readonly destroy: () => PromiseLike<unknown>;
  /** Halts it and keeps its files, also if it is stopped. Without it, a stop only ends the sandbox’s processes. */
  readonly stop?: (() => PromiseLike<unknown>) | undefined;
  /** Undoes `stop`. It is called for each `resume`, so also when the machine is running. */
  readonly start?: ((input: { signal: AbortSignal | undefined }) => PromiseLike<unknown>) | undefined;
  /** An existing directory there to work in. Default: a new one in the account’s state directory. */
  readonly root?: string | undefined;
  /** Reads a file, or gives `undefined` if there is none. Used in place of sh. */
  readonly readFile?: ((input: { path: string }) => PromiseLike<ReadableStream<Uint8Array> | undefined>) | undefined;
  /** Writes a file. Used where processes have no `stdin`, and needed for `env` there. */
  readonly writeFile?:
    | ((input: { path: string; content: ReadableStream<Uint8Array> }) => PromiseLike<unknown>)
    | undefined;
  /** Connects to a port on its loopback. It gives `ports` to a sandbox that is driven through sh. */
  readonly connect?: ((input: { port: number }) => PromiseLike<import('node:stream').Duplex>) | undefined;
  /** Enforces a policy. Needed for `networkPolicy`. */
  readonly setNetworkPolicy?: ((input: { policy: NetworkPolicy }) => PromiseLike<unknown>) | undefined;
  /** Replaces the transformations. Needed for `brokering`. */
  readonly setRequestTransformations?:
    | ((input: { transformations: readonly RequestTransformation[] }) => PromiseLike<unknown>)
    | undefined;
  /** Adds transformations. Needed for `brokering`. */
  readonly addRequestTransformations?:
    | ((input: { transformations: readonly RequestTransformation[] }) => PromiseLike<unknown>)
    | undefined;
}

/** The options of `defineProvider`. */
export interface ProviderDefinition {
  /** Its kind, such as `docker`. */
  readonly name: string;
  /** Makes a running machine. If the id is taken, it throws `AlreadyExists` or `EEXIST`. */
  readonly create: (input: { id: string; signal: AbortSignal | undefined }) => PromiseLike<CustomMachine>;
  /** Finds a machine without starting it. Without it, `resume`, `stop` and `destroy` by id are `Unsupported`. */
  readonly find?:
    | ((input: { id: string; signal: AbortSignal | undefined }) => PromiseLike<CustomMachine | undefined>)
    | undefined;
  /** Lists the machines. Each that is not `stopped` is asked for its sandbox’s status. Without it, `list` is `Unsupported`. */
  readonly list?:
    | ((input: {
        signal: AbortSignal | undefined;
      }) => PromiseLike<readonly { id: string; status?: 'running' | 'stopped' | undefined }[]>)
    | undefined;
  /** What every one of its sandboxes can do. */
  readonly capabilities?:
    | {
        readonly isolation?: boolean | undefined;
        readonly ports?: boolean | undefined;
        readonly networkPolicy?: boolean | undefined;
        readonly brokering?: boolean | undefined;
      }
    | undefined;
  /** Decides on the caller’s side whether a command may run. Default: nothing asks. */
  readonly approvals?: Approvals | undefined;
}

/** Where a workspace’s code comes from. Only a function such as `hostRepository` makes one. */
export interface WorkspaceSource {
  /** The function that made it. */
  readonly kind: string;
}

/** One of several repositories. */
export interface RepositoryOptions {
  /** Where its code comes from. */
  readonly source: WorkspaceSource;
  /** Commands to run in its new checkout, before the workspace’s own. */
  readonly setup?: (string | readonly string[]) | undefined;
  /** Variables for those commands, on top of the workspace’s. */
  readonly setupEnv?: Readonly<Record<string, string>> | undefined;
  /** Where the sandbox keeps the bare copy: a missing or empty directory. Default: one in `.sandbay`. */
  readonly repositoryPath?: string | undefined;
}

/** Who the agent’s commits are from. */
export interface Committer {
  /** Their name. */
  readonly name: string;
  /** Their address. */
  readonly email: string;
}

/** The options of `createWorkspace`. */
export interface WorkspaceOptions {
  /** Where the code comes from. */
  readonly source?: WorkspaceSource | undefined;
  /** Several repositories side by side. Each key is a name, and a directory in the session’s. */
  readonly repositories?: Readonly<Record<string, RepositoryOptions | WorkspaceSource>> | undefined;
  /** Where the sandbox keeps the bare copy: a missing or empty directory. Default: one in `.sandbay`. */
  readonly repositoryPath?: string | undefined;
  /** Commands to run in a new session’s directory, in order. A failure undoes the session. */
  readonly setup?: (string | readonly string[]) | undefined;
  /** Variables for every set-up command. Errors hide their values. */
  readonly setupEnv?: Readonly<Record<string, string>> | undefined;
  /** The time limit of each set-up command. Default: 10 minutes, and an hour in a template. */
  readonly setupTimeoutMs?: number | undefined;
  /** The time limit of each of Sandbay’s own steps, such as a fetch. Default: none. */
  readonly stepTimeoutMs?: number | undefined;
  /** How long `recover` finds the changes of a closed session once they have been read. Default: 7 days. */
  readonly keepClosedMs?: number | undefined;
  /** Default: the identity that git has in the source, or else in the sandbox, or else `Sandbay agent`. */
  readonly committer?: Committer | undefined;
}

/** The options of `hostRepository`. */
export interface HostRepositoryOptions {
  /** The repository, or any directory in it. */
  readonly path: string;
  /** A branch, tag or commit, looked up for each new session. Default: `HEAD`. */
  readonly ref?: string | undefined;
  /** Whether the default branch and tags come along. Default: `usual`, and they do. */
  readonly refs?: ('usual' | 'none') | undefined;
  /** Files, folders or globs to copy as local files, relative to `path`. */
  readonly include?: readonly string[] | undefined;
  /** What to check out for files in Git LFS. Default: `content`. */
  readonly lfs?: ('content' | 'pointers' | 'refuse') | undefined;
}

/** The options of `workingTree`. */
export interface WorkingTreeOptions {
  /** The repository, any directory in it, or a plain folder. */
  readonly path: string;
  /** Whether the default branch and tags come along. Default: `usual`, and they do. */
  readonly refs?: ('usual' | 'none') | undefined;
  /** Files, folders or globs to copy as local files, relative to `path`. */
  readonly include?: readonly string[] | undefined;
  /** What to check out for files in Git LFS. Default: `content`. */
  readonly lfs?: ('content' | 'pointers' | 'refuse') | undefined;
}

/** The options of `gitRepository`. */
export interface GitRepositoryOptions {
  /** An HTTP(S), SSH or file URL. */
  readonly url: string;
  /** A branch, tag or commit, looked up for each new session. Default: `HEAD`. */
  readonly ref?: string | undefined;
  /** Whether the default branch and tags come along. Default: `usual`, and they do. */
  readonly refs?: ('usual' | 'none') | undefined;
  /** Gives a token for HTTP(S), at each fetch and push. Default: what the caller’s git would use. */
  readonly credentials?: (() => { token: string } | PromiseLike<{ token: string }>) | undefined;
  /** Goes with the token. Default: the one in the URL, or else `x-access-token`. */
  readonly username?: string | undefined;
  /** Which side talks to the server. Default: `caller`. */
  readonly fetch?: ('caller' | 'sandbox') | undefined;
  /** What to check out for files in Git LFS. Default: `content`. */
  readonly lfs?: ('content' | 'pointers' | 'refuse') | undefined;
}

/** The options of `sandboxRepository`. */
export interface SandboxRepositoryOptions {
  /** The repository, absolute or relative to the sandbox’s `root`. */
  readonly path: string;
  /** A branch, tag or commit, looked up for each new session. Default: `HEAD`. */
  readonly ref?: string | undefined;
  /** Whether the default branch and tags come along. Default: `usual`, and they do. */
  readonly refs?: ('usual' | 'none') | undefined;
  /** What to check out for files in Git LFS. Default: `content`. */
  readonly lfs?: ('content' | 'pointers' | 'refuse') | undefined;
}

/** The options of `defineSource`. */
export interface SourceDefinition {
  /** Sources of one name share their copy in a sandbox. */
  readonly name: string;
  /** Points `ref`, in the bare repository `gitDirectory` in the sandbox, at the commit to check out. */
  readonly fetch: (input: {
    sandbox: Sandbox;
    gitDirectory: string;
    ref: string;
    signal: AbortSignal | undefined;
  }) => PromiseLike<unknown>;
  /** What to check out for files in Git LFS. Default: `content`. */
  readonly lfs?: ('content' | 'pointers' | 'refuse') | undefined;
}

/** What a formatter’s `when` decides by. */
export interface FormatterProject {
  /** Where the project is. */
  readonly sandbox: Sandbox;
  /** The tools’ root. */
  readonly root: string;
  /** The names in `root`. */
  readonly files: readonly string[];
}

/** A formatter of your own. */
export interface Formatter {
  /** What events, questions and results call it. */
  readonly name: string;
  /** The endings of the files that it formats, in either letter case. */
  readonly extensions: readonly string[];
  /** Gives the program and its arguments for an absolute path. They run in the root, without a shell. */
  readonly command: (file: string) => readonly string[];
  /** It reads the content from standard input and prints the result. Default: it rewrites the file. */
  readonly stdin?: boolean | undefined;
  /** Whether the project uses it. Default: always. */
  readonly when?: ((project: FormatterProject) => boolean | PromiseLike<boolean>) | undefined;
  /** Its configuration, relative to each directory from the root to the file. A remembered approval lapses when these change. */
  readonly configFiles?: readonly string[] | undefined;
}

/** What became of a written file. */
export interface FormatEvent {
  /** `skipped` means that approvals held the formatter back. */
  readonly type: 'rewrote' | 'failed' | 'skipped';
  /** The file’s absolute path. */
  readonly path: string;
  /** The formatter’s name. */
  readonly formatter: string;
  /** What the model is told, with control characters escaped. */
  readonly message: string;
}

/** The options of `formatter`. */
export interface FormatterOptions {
  /** Your own, which come before the built-in ones. */
  readonly formatters?: readonly Formatter[] | undefined;
  /** Whether to use the built-in formatters. Default: true. */
  readonly builtins?: boolean | undefined;
  /** The time limit of each run. Default: 20 s. */
  readonly timeoutMs?: number | undefined;
  /** Hears of rewrites and failures. It is not awaited, and what it throws is ignored. */
  readonly onEvent?: ((event: FormatEvent) => unknown) | undefined;
}

/** The options of `boundToolOutput`. With neither `sandbox` nor `checkout`, what is cut is not saved. */
export interface BoundToolOutputOptions {
  /** The sandbox to save full outputs in. */
  readonly sandbox?: Sandbox | undefined;
  /** The checkout to save them in, as local files. */
  readonly checkout?: (Checkout | RepositoryCheckout) | undefined;
  /** The root of the `read_file` that will read them. Default: that of any `codingTools` among the tools, or else as for `codingTools`. */
  readonly root?: string | undefined;
  /** Where to save them, inside the root. Default: `.sandbay/tool-output`. */
  readonly directory?: string | undefined;
  /** The most lines to keep, besides the note. Default: 2000. */
  readonly maxLines?: number | undefined;
  /** The most bytes to keep, besides the note. Default: 50 KiB. */
  readonly maxBytes?: number | undefined;
  /** How long a saved output stays. Default: 7. */
  readonly retentionDays?: number | undefined;
}

/** One call of a tool. Every hook of that call gets the same object. */
export interface ToolContext {
  /** Where the files are. */
  readonly sandbox: Sandbox;
  /** The tools’ root, absolute and with links resolved. */
  readonly root: string;
  /** The name of the tool. */
  readonly tool: string;
  /** All that the call writes or removes. Empty for a read. */
  readonly paths: readonly string[];
  /** Fires when the call is aborted. */
  readonly signal: AbortSignal;
}

/** Code that runs around the file tools. `path` is absolute, with links resolved. A hook that throws fails the call. */
export interface ToolHooks {
  /** Runs after `read_file`, under the path’s lock. Its text joins the result. */
  readonly afterRead?: ((path: string, context: ToolContext) => string | void | PromiseLike<string | void>) | undefined;
  /** Runs for each path that a call would write or remove, before any lock or write. `refuse` fails the whole call. */
  readonly beforeWrite?:
    | ((
        path: string,
        context: ToolContext,
      ) => { readonly refuse: string } | void | PromiseLike<{ readonly refuse: string } | void>)
    | undefined;
  /** Runs for each file that a call wrote, after its last write and under its locks. Its text joins the result. */
  readonly afterWrite?:
    | ((path: string, context: ToolContext) => string | void | PromiseLike<string | void>)
    | undefined;
}

/** The options of `codingTools`. It takes exactly one of `sandbox` and `checkout`. */
export interface CodingToolsOptions {
  /** The sandbox to work in. */
  readonly sandbox?: Sandbox | undefined;
  /** The checkout to work in. It adds `changes`. */
  readonly checkout?: (Checkout | RepositoryCheckout) | undefined;
  /** Where file tools stay and commands start. Default, and what it is relative to: the checkout’s directory or the sandbox’s root. */
  readonly root?: string | undefined;
  /** Hooks, which run in the order given. */
  readonly hooks?: (ToolHooks | readonly ToolHooks[]) | undefined;
  /** The time limit of a command for which the model gives none. Default: 2 min. */
  readonly timeoutMs?: number | undefined;
  /** The longest that the model can wait for a command. Default: 10 min, or `timeoutMs` if that is more. */
  readonly maxTimeoutMs?: number | undefined;
  /** Variables for the commands of `bash`, on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Let `bash` ask the approval resolver to run outside the jail, where there is one. Default: false. */
  readonly escalation?: boolean | undefined;
}

/** The capabilities that every sandbox of a provider has, or lacks. One that is absent depends on the machine. */
export interface KnownCapabilities {
  /** Commands and file calls cannot reach the rest of the machine. */
  readonly isolation?: boolean | undefined;
  /** Processes can outlive their caller, and another caller can list, attach to and kill them. */
  readonly detach?: boolean | undefined;
  /** Changes to files arrive as events. */
  readonly watch?: boolean | undefined;
  /** A file can be held open, and read and written at any position. */
  readonly openFiles?: boolean | undefined;
  /** A command can run in a terminal, and be typed into. */
  readonly terminals?: boolean | undefined;
  /** A server in the sandbox can be reached from the caller. */
  readonly ports?: boolean | undefined;
  /** A server on the caller’s side can be reached from the sandbox. */
  readonly reverseTunnels?: boolean | undefined;
  /** Outbound connections can be restricted. */
  readonly networkPolicy?: boolean | undefined;
  /** Programs that ignore proxy settings reach what the network policy allows too. */
  readonly transparentNetwork?: boolean | undefined;
  /** Credentials can be added to requests after they leave the sandbox. */
  readonly brokering?: boolean | undefined;
  /** Its files can be stored as a snapshot, and copied into a fork. */
  readonly snapshots?: boolean | undefined;
  /** The memory, CPU and processes of its commands can be limited. */
  readonly limits?: boolean | undefined;
}

/** Where a sandbox may connect to. */
export interface NetworkPolicy {
  /** Everywhere, nowhere, or what the lists allow. */
  readonly mode: 'allow-all' | 'deny-all' | 'custom';
  /** With `custom`: host names, which may start with `*.` and end in `:port`, and groups such as `@npm`. */
  readonly allowedHosts?: readonly string[] | undefined;
  /** Address ranges to allow. A name that leads into one must be allowed too. */
  readonly allowedCIDRs?: readonly string[] | undefined;
  /** Single servers, as `host:port`, to allow whatever their address is, even a private one. An allowed name may lead to one that is written as an address. */
  readonly allowedServers?: readonly string[] | undefined;
  /** Address ranges to refuse, whatever allows them. */
  readonly deniedCIDRs?: readonly string[] | undefined;
}

/** What to do to a new sandbox before it is used. */
export interface Template {
  /** What error messages call it. */
  readonly name?: string | undefined;
  /** Changes whenever the effect of `prepare` does. With `snapshots`, it runs once for each, with its `network` and `env`, and sandboxes get a copy of its files. */
  readonly identity?: string | undefined;
  /** The policy to prepare under. Default: public addresses and your package registries, where a policy can be enforced. */
  readonly network?: NetworkPolicy | undefined;
  /** Variables for `prepare` alone, in place of those of `create`. Default: none if its result is shared, or else those of `create`. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** With `identity`: caches that `prepare` finds as the last used template of this key left them. */
  readonly caches?: { readonly key: string; readonly paths: readonly string[] } | undefined;
  /** Sets the sandbox up. If it throws, rejects, or gives an `Err` or the result of a command that failed, `create` fails. `stored` says that other sandboxes will get copies of its files. */
  readonly prepare: (context: { sandbox: Sandbox; signal: AbortSignal | undefined; stored?: boolean }) => unknown;
}

/** Keys and values of your own, to find a sandbox by. They are stored in the clear. */
export type Labels = Readonly<Record<string, string>>;

/** The most that all of a sandbox’s commands can take together. One that is left out is not limited. */
export interface ResourceLimits {
  /** Memory in MiB, at least 16, with no swap. Files in `/dev/shm` count. Past it, the largest process is killed. */
  readonly memoryMb?: number | undefined;
  /** How many cores’ worth of time, at least 0.01. Past it, commands run slower. */
  readonly cpus?: number | undefined;
  /** Processes and threads, at least 8. Node alone has about 11. Past it, starting another fails. */
  readonly processes?: number | undefined;
}

export interface ProviderCreateInput {
  /** Its id. Default: a UUID. */
  readonly id?: string | undefined;
  /** Variables for every command. The values are held in memory only. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports?: readonly number[] | undefined;
  /** A snapshot whose files it starts with. A template then runs on top, every time. */
  readonly snapshot?: string | undefined;
  /** Runs before `create` returns. */
  readonly template?: Template | undefined;
  /** Applies once the template has run. */
  readonly network?: NetworkPolicy | undefined;
  /** What `list` and `prune` can find it by. Its forks have them too. */
  readonly labels?: Labels | undefined;
  /** Stops it once it has had no caller and no process for this long, though it holds variables or secrets. It needs the `detach` capability. */
  readonly idleStopMs?: number | undefined;
  /** They hold for its template too, after a stop, and for each of its forks. They need the `limits` capability. */
  readonly limits?: ResourceLimits | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderEnsureInput {
  /** The sandbox’s id. */
  readonly id: string;
  /** Variables for every command. The values are held in memory only. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports?: readonly number[] | undefined;
  /** A snapshot whose files it starts with. A template then runs on top, every time. */
  readonly snapshot?: string | undefined;
  /** Runs before `create` returns. */
  readonly template?: Template | undefined;
  /** Applies once the template has run. */
  readonly network?: NetworkPolicy | undefined;
  /** What `list` and `prune` can find it by. Its forks have them too. */
  readonly labels?: Labels | undefined;
  /** Stops it once it has had no caller and no process for this long, though it holds variables or secrets. It needs the `detach` capability. */
  readonly idleStopMs?: number | undefined;
  /** They hold for its template too, after a stop, and for each of its forks. They need the `limits` capability. */
  readonly limits?: ResourceLimits | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderResumeInput {
  /** The sandbox’s id. */
  readonly id: string;
  /** Variables to set, such as those that a stop made it forget. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderListInput {
  /** Only those that have all of these. */
  readonly labels?: Labels | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What the command made a sandbox from. */
export interface RememberedPlan {
  /** Its folder on the caller’s machine, or its URL. */
  readonly repository: string;
  /** Where programs start, relative to the checkout. */
  readonly subfolder: string;
  /** The name of the first program, without its arguments. */
  readonly program?: string | undefined;
  /** Each value of the plan, with its key and the folder that a path in it starts from. A variable that was given a value is left out. */
  readonly entries: readonly { readonly key: string; readonly text: string; readonly base: string }[];
  /** Proves to one user on one machine that they made this plan for this sandbox. */
  readonly seal: string;
}

/** What was last known of the program that a sandbox was made for. */
export interface Activity {
  /** A program in a sandbox that is stopped works no longer. */
  readonly state: 'working' | 'ended';
  /** How it ended. */
  readonly exitCode?: number | undefined;
  /** When it was noted, in ISO 8601. */
  readonly at: string;
}

/** The size of a sandbox’s patch, when it was last measured. */
export interface ChangeSize {
  /** The files that differ. */
  readonly files: number;
  /** The lines added. */
  readonly insertions: number;
  /** The lines removed. */
  readonly deletions: number;
  /** When it was noted, in ISO 8601. */
  readonly at: string;
}

/** A sandbox that exists. */
export interface SandboxSummary {
  /** Its id. */
  readonly id: string;
  /** `preparing` until its template has finished; `unreadable` when its record is damaged or from a newer release, or its container is gone. */
  readonly status: 'running' | 'stopped' | 'preparing' | 'unreadable';
  /** Its working directory. */
  readonly root?: string | undefined;
  /** When it was created, in ISO 8601. */
  readonly createdAt?: string | undefined;
  /** When it last had a caller or a process, in ISO 8601. */
  readonly usedAt?: string | undefined;
  /** Those that it was created with. */
  readonly labels?: Labels | undefined;
  /** Present if the command made the sandbox. A listing does not check its seal. */
  readonly plan?: RememberedPlan | undefined;
  /** The state of the program that the command started. */
  readonly activity?: Activity | undefined;
  /** The size of its patch, if the command made the sandbox. */
  readonly change?: ChangeSize | undefined;
}

export interface ProviderUsageInput {
  /** The sandbox’s id. */
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What a sandbox takes from its machine, with its host. A figure that the provider cannot measure is absent: the shell machine and other packages’ sandboxes give only `diskBytes`, and only when open. */
export interface Usage {
  /** The memory that its processes hold now, less the cache of files. 0 while it is stopped. */
  readonly memoryBytes?: number | undefined;
  /** The CPU time that they have used since it last started. 0 while it is stopped. Without limits, it misses a process that ended with no parent in the sandbox, and on macOS all that have ended. */
  readonly cpuMs?: number | undefined;
  /** The disk space of its own files. A directory that it wraps does not count, nor do shared layers or a container’s image. */
  readonly diskBytes?: number | undefined;
}

export interface ProviderStopInput {
  /** The sandbox’s id. */
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderDestroyInput {
  /** The sandbox’s id. */
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderPruneInput {
  /** The least age. A sandbox’s counts from its last use. */
  readonly olderThanMs: number;
  /** Only sandboxes that have all of these, and no leftovers. */
  readonly labels?: Labels | undefined;
  /** Also remove sandboxes that were kept on purpose, or run only to hold variables or secrets. One that is in use or has unread changes stays. Default: false. */
  readonly includeKept?: boolean | undefined;
  /** Also remove sandboxes that run, were kept on purpose, or may have unread changes. Default: false. */
  readonly force?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Something that `prune` removed or skipped. */
export interface PruneEntry {
  /** `leftover` for a directory or sockets that belong to no sandbox. */
  readonly kind: 'sandbox' | 'leftover';
  /** The sandbox’s id, or the leftover’s path. */
  readonly name: string;
  /** `removed`, or why not: it is in use, was kept on purpose, has unread changes or work that no patch holds, cannot be checked, or its removal failed. */
  readonly outcome: 'removed' | 'running' | 'kept' | 'unread' | 'unknown' | 'failed';
  /** The cause of `unknown` or `failed`. */
  readonly detail?: string | undefined;
}

export interface ProviderListSnapshotsInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Stored files that sandboxes can start from. */
export interface Snapshot {
  /** The snapshot’s id. */
  readonly id: string;
  /** `template` for a prepared template; `unreadable` when its record is damaged or from a newer release. */
  readonly kind: 'snapshot' | 'template' | 'unreadable';
  /** What it was called: a snapshot’s `label`, or a template’s `name`. */
  readonly label?: string | undefined;
  /** The sandbox that it was taken of. A template has none. */
  readonly source?: string | undefined;
  /** When it was taken, in ISO 8601. */
  readonly createdAt?: string | undefined;
  /** When it was taken, or a sandbox last started from it, in ISO 8601. */
  readonly usedAt?: string | undefined;
}

export interface ProviderRemoveSnapshotInput {
  /** The snapshot’s id. */
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProviderPruneSnapshotsInput {
  /** Keeps those that were used more recently. 0 keeps none. */
  readonly unusedForMs: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What a sandbox can really do. An operation without its capability returns `Unsupported`. */
export interface Capabilities {
  /** Commands and file calls cannot reach the rest of the machine. */
  readonly isolation: boolean;
  /** Processes can outlive their caller, and another caller can list, attach to and kill them. */
  readonly detach: boolean;
  /** Changes to files arrive as events. */
  readonly watch: boolean;
  /** A file can be held open, and read and written at any position. */
  readonly openFiles: boolean;
  /** A command can run in a terminal, and be typed into. */
  readonly terminals: boolean;
  /** A server in the sandbox can be reached from the caller. */
  readonly ports: boolean;
  /** A server on the caller’s side can be reached from the sandbox. */
  readonly reverseTunnels: boolean;
  /** Outbound connections can be restricted. */
  readonly networkPolicy: boolean;
  /** Programs that ignore proxy settings reach what the network policy allows too. */
  readonly transparentNetwork: boolean;
  /** Credentials can be added to requests after they leave the sandbox. */
  readonly brokering: boolean;
  /** Its files can be stored as a snapshot, and copied into a fork. */
  readonly snapshots: boolean;
  /** The memory, CPU and processes of its commands can be limited. */
  readonly limits: boolean;
}

/** Bytes to send: text (as UTF-8), a buffer, or a stream of any length. */
export type Content = string | Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** A piece of a command’s output. */
export interface OutputChunk {
  /** Where the command wrote it. */
  readonly stream: 'stdout' | 'stderr';
  /** The piece, as UTF-8. It never ends inside a character. */
  readonly text: string;
}

export interface ExecInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts. Default: `root`. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** Its standard input. Default: none, as from `/dev/null`. */
  readonly stdin?: Content | undefined;
  /** How much to keep of each output. Default: 16 MiB. */
  readonly maxOutputBytes?: number | undefined;
  /** Hears all output as it comes, also past `maxOutputBytes`. A promise that it gives is awaited. If it throws or rejects, the command is ended and the call is `Failed`. */
  readonly onOutput?: ((chunk: OutputChunk) => unknown) | undefined;
  /** Ask the resolver, and if it accepts, run outside the jail. Default: false. */
  readonly escalate?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A finished command. One that failed is a result too, not an error. */
export interface ExecResult {
  /** How it ended. */
  readonly outcome: 'exited' | 'signaled' | 'timedOut';
  /** Its own code, 128 + the signal’s number, or 124 for a timeout. */
  readonly exitCode: number;
  /** The signal that ended it, such as `SIGKILL`, or `SIG34` for a real-time one. */
  readonly signal?: string | undefined;
  /** True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it. */
  readonly outOfMemory?: boolean | undefined;
  /** Whether the middle of an output was left out. A line in its place says how much. */
  readonly truncated: boolean;
  /** How long it ran. */
  readonly durationMs: number;
  /** Its standard output, as UTF-8. */
  readonly stdout: string;
  /** Its standard error, as UTF-8. */
  readonly stderr: string;
}

export interface SpawnInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts. Default: `root`. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** All of its standard input. An empty string gives it none, as from `/dev/null`. Default: an open pipe, for `write`. */
  readonly stdin?: Content | undefined;
  /** Keep it running when this caller is gone, and log its output and exit. Default: false. */
  readonly detached?: boolean | undefined;
  /** What `listProcesses` and the log show in place of the command, such as one with a secret. */
  readonly label?: string | undefined;
  /** End all that it started if it exits with a code other than 0 while not detached. Default: false. */
  readonly killOnFailure?: boolean | undefined;
  /** With `detached`: the sandbox starts at most one process for this key, ever, and a repeat gives that one. Aborting then ends only the call. */
  readonly key?: string | undefined;
  /** With `key`: how many bytes of standard output were already read. Default: 0. */
  readonly stdoutOffset?: number | undefined;
  /** The same for standard error. */
  readonly stderrOffset?: number | undefined;
  /** Ask the resolver, and if it accepts, run outside the jail. Default: false. */
  readonly escalate?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface AttachInput {
  /** The process’s `id`. Unlike a pid, it is never reused. */
  readonly id: string;
  /** How many bytes of standard output were already read. Default: 0. */
  readonly stdoutOffset?: number | undefined;
  /** The same for standard error. */
  readonly stderrOffset?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ListProcessesInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** How a process ended. */
export interface Exit {
  /** How it ended. */
  readonly outcome: 'exited' | 'signaled' | 'timedOut';
  /** Its own code, 128 + the signal’s number, or 124 for a timeout. */
  readonly exitCode: number;
  /** The signal that ended it, such as `SIGKILL`, or `SIG34` for a real-time one. */
  readonly signal?: string | undefined;
  /** True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it. */
  readonly outOfMemory?: boolean | undefined;
}

/** A detached process. */
export interface ProcessSummary {
  /** What `attach` and `killProcess` take. */
  readonly id: string;
  /** Its process id in the sandbox. */
  readonly pid: number;
  /** What it runs, for display. */
  readonly command: string;
  /** The `key` that it was spawned with. */
  readonly key?: string | undefined;
  /** When it started, in ISO 8601. */
  readonly startedAt: string;
  /** How it ended. Absent while it runs, and if it is `lost`. */
  readonly exit?: Exit | undefined;
  /** True for a detached terminal, whose output is all on `stdout`. */
  readonly terminal?: boolean | undefined;
  /** True if its host died before it ended, so that nobody can tell how it did. */
  readonly lost?: boolean | undefined;
}

export interface KillProcessInput {
  /** The process’s `id`. Unlike a pid, it is never reused. */
  readonly id: string;
  /** The first signal. Default: `SIGTERM`. */
  readonly killSignal?: string | undefined;
  /** How long to wait before `SIGKILL`. Default: 2000. */
  readonly graceMs?: number | undefined;
  /** Let the command itself take as long as it likes, and count `graceMs` from its exit. Default: false. */
  readonly graceAfterExit?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What a terminal tells a program that asks for its colours. */
export interface TerminalColours {
  /** The text’s, as `#rrggbb`. */
  readonly foreground: string;
  /** The background’s. */
  readonly background: string;
}

export interface StartTerminalInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts. Default: `root`. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** The width. Default: 80. */
  readonly columns?: number | undefined;
  /** The height. Default: 24. */
  readonly rows?: number | undefined;
  /** Keep it running when this caller is gone, with a screen for `attachTerminal`. Any handle can use it, and `attach` gives its log and its exit. Default: false. */
  readonly detached?: boolean | undefined;
  /** Answer the program’s queries, such as for the cursor’s position, and take them out of `streamTerminal`. Turn it off where a real terminal shows that stream and answers. Default: true. */
  readonly answerQueries?: boolean | undefined;
  /** Default: white on black. */
  readonly colours?: TerminalColours | undefined;
  /** For a detached one: lines that its screen starts with. They are in no log. */
  readonly greeting?: string | undefined;
  /** For a detached one: fail with `AlreadyExists` while another that is `alone` runs. Default: false. */
  readonly alone?: boolean | undefined;
  /** How long to gather output, unless the command ends sooner. Default: 1000. */
  readonly yieldTimeMs?: number | undefined;
  /** How much output to return, at 4 bytes a token. Past it, the head and the tail are kept. Default: 10,000. */
  readonly maxOutputTokens?: number | undefined;
  /** The shell that runs `command`, by name or path. */
  readonly shell?: string | undefined;
  /** Run `command` in a login shell: `shell`, or else bash. Default: false. */
  readonly login?: boolean | undefined;
  /** Ask the resolver, and if it accepts, run outside the jail. Default: false. */
  readonly escalate?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What a terminal printed since it was last read. */
export interface TerminalOutput {
  /** What the other terminal operations take. */
  readonly id: string;
  /** Whether its command has yet to end. */
  readonly running: boolean;
  /** Once it has ended: its own code, 128 + the signal’s number, or 124 for a timeout. */
  readonly exitCode?: number | undefined;
  /** Whether `timeoutMs` ended it. */
  readonly timedOut: boolean;
  /** True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it. */
  readonly outOfMemory?: boolean | undefined;
  /** As UTF-8, with the echo of what was typed, `\r\n` and escape sequences. */
  readonly output: string;
  /** Whether the middle was left out. A line in its place says how much. */
  readonly truncated: boolean;
}

export interface WriteTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** What to type. */
  readonly content: Content;
  /** How long to gather output, unless the command ends sooner. Default: 1000. */
  readonly yieldTimeMs?: number | undefined;
  /** How much output to return, at 4 bytes a token. Past it, the head and the tail are kept. Default: 10,000. */
  readonly maxOutputTokens?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ReadTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** How long to gather output, unless the command ends sooner. Default: 1000. */
  readonly yieldTimeMs?: number | undefined;
  /** How much output to return, at 4 bytes a token. Past it, the head and the tail are kept. Default: 10,000. */
  readonly maxOutputTokens?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface StreamTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface AttachTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** Its width. */
  readonly columns: number;
  /** Its height. */
  readonly rows: number;
  /** Default: as they were. */
  readonly colours?: TerminalColours | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ResizeTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** Its width. */
  readonly columns: number;
  /** Its height. */
  readonly rows: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SnapshotTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A terminal and its latest output. */
export interface TerminalSnapshot {
  /** What the other terminal operations take. */
  readonly id: string;
  /** Whether its command has yet to end. */
  readonly running: boolean;
  /** Once it has ended: its own code, 128 + the signal’s number, or 124 for a timeout. */
  readonly exitCode?: number | undefined;
  /** Whether `timeoutMs` ended it. */
  readonly timedOut: boolean;
  /** True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it. */
  readonly outOfMemory?: boolean | undefined;
  /** What it runs, for display. */
  readonly command: string;
  /** Where it started. */
  readonly cwd: string;
  /** Its width. */
  readonly columns: number;
  /** Its height. */
  readonly rows: number;
  /** The end of all that it printed, read or not. */
  readonly output: string;
  /** How much it has printed in all. */
  readonly outputBytes: number;
}

export interface ListTerminalsInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A terminal. */
export interface TerminalSummary {
  /** What the other terminal operations take. */
  readonly id: string;
  /** Whether its command has yet to end. */
  readonly running: boolean;
  /** Once it has ended: its own code, 128 + the signal’s number, or 124 for a timeout. */
  readonly exitCode?: number | undefined;
  /** Whether `timeoutMs` ended it. */
  readonly timedOut: boolean;
  /** True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it. */
  readonly outOfMemory?: boolean | undefined;
  /** What it runs, for display. */
  readonly command: string;
  /** Where it started. */
  readonly cwd: string;
  /** Its width. */
  readonly columns: number;
  /** Its height. */
  readonly rows: number;
}

export interface TerminateTerminalInput {
  /** The terminal’s `id`. */
  readonly id: string;
  /** How much output to return, at 4 bytes a token. Past it, the head and the tail are kept. Default: 10,000. */
  readonly maxOutputTokens?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ReadFileInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** The first byte to read. Default: 0. */
  readonly offset?: number | undefined;
  /** The most bytes to read. Default: to the end. */
  readonly length?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ReadLinesInput {
  /** A file in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** The first line to read, counted from 1. Default: 1. */
  readonly offset?: number | undefined;
  /** The most lines to read. A page also ends with the line that takes it to 64 KiB. */
  readonly limit?: number | undefined;
  /** Give no lines and no total if `head` has a NUL. Default: false. */
  readonly textOnly?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Some lines of a file. */
export interface LinePage {
  /** The lines as UTF-8, without LF or CRLF and without a byte order mark. */
  readonly lines: readonly string[];
  /** Whether the last of them was too long, and only its start is given. */
  readonly truncated: boolean;
  /** How many lines the file has. Absent when more follow this page, and perhaps after a cut line in a file of over 16 MiB. */
  readonly total?: number | undefined;
  /** The file’s length in bytes. */
  readonly size: number;
  /** The file’s first 8 KiB, to tell what kind of file it is. */
  readonly head: Uint8Array;
}

export interface WriteFileInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** What to write. */
  readonly content: Content;
  /** `replace` (the default) swaps the file atomically, keeping its mode and any symlink to it. `inPlace` writes into the existing file, `append` adds to its end, and `create` fails if the path exists. */
  readonly strategy?: ('replace' | 'inPlace' | 'append' | 'create') | undefined;
  /** With `inPlace`: where to write, keeping the rest of the file. */
  readonly offset?: number | undefined;
  /** With `replace`: write only if the file’s content has this SHA-256, in hex, or with `missing` if there is no file. Otherwise, or if another such write is in the way, the result is `AlreadyExists`: read the file and try again. */
  readonly expected?: string | undefined;
  /** The permissions of a file that this call creates, before the umask. */
  readonly mode?: number | undefined;
  /** Create missing parent directories. Default: true. */
  readonly parents?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface StatInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Describe what a symlink points to. Default: true. */
  readonly follow?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** The kind of a directory entry. */
export type FileType = 'file' | 'directory' | 'symlink' | 'fifo' | 'socket' | 'blockDevice' | 'characterDevice';

/** What the file system records of a path. */
export interface FileStat {
  /** Its kind. */
  readonly type: FileType;
  /** Its length in bytes. */
  readonly size: number;
  /** Its permission and type bits. */
  readonly mode: number;
  /** Its owner. */
  readonly uid: number;
  /** Its group. */
  readonly gid: number;
  /** When it was last read, in milliseconds since 1970. */
  readonly atimeMs: number;
  /** When its content last changed. */
  readonly mtimeMs: number;
  /** When it was created, where the system tells. */
  readonly birthtimeMs?: number | undefined;
  /** The device that holds it, in decimal, since 64 bits do not fit a number. */
  readonly device: string;
  /** Its number on that device, in decimal. */
  readonly inode: string;
  /** The device that it stands for, in decimal. `0` for other kinds. */
  readonly specialDevice: string;
  /** How many names it has. */
  readonly links: number;
  /** The best size for one read or write, in bytes. */
  readonly blockSize: number;
  /** The space that it takes, in blocks of 512 bytes. */
  readonly blocks: number;
}

export interface CheckAccessInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** It must be readable. Default: false. */
  readonly read?: boolean | undefined;
  /** It must be writable. Default: false. */
  readonly write?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ListDirectoryInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** List its subdirectories too. Default: false. */
  readonly recursive?: boolean | undefined;
  /** With `recursive`: enter links to directories, except one that leads back to a directory being listed. Default: false. */
  readonly follow?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** One entry of a directory. */
export interface DirectoryEntry {
  /** Its name, or its path below the listed directory. */
  readonly name: string;
  /** Its kind. Links are not followed. */
  readonly type: FileType;
}

export interface MakeDirectoryInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Create its parents too, and accept that it exists. Default: false. */
  readonly recursive?: boolean | undefined;
  /** Its permissions, before the umask. */
  readonly mode?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MakeTemporaryInput {
  /** Where to create it. Default: the sandbox’s `TMPDIR`. */
  readonly directory?: string | undefined;
  /** The start of its name. */
  readonly prefix?: string | undefined;
  /** Create an empty file in it, and give that file’s path. Default: false. */
  readonly file?: boolean | undefined;
  /** With `file`: the end of the file’s name. */
  readonly suffix?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CopyInput {
  /** What to copy. */
  readonly from: string;
  /** The path of the copy. */
  readonly to: string;
  /** Allow a directory, merge it into one that exists, create missing parents, and copy links as links. Default: false. */
  readonly recursive?: boolean | undefined;
  /** Replace files that exist. Otherwise they are skipped. Default: true. */
  readonly overwrite?: boolean | undefined;
  /** Give copied files the times of their originals. Default: false. */
  readonly preserveTimestamps?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface RemoveInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Allow a directory, and remove all that it holds. Default: false. */
  readonly recursive?: boolean | undefined;
  /** Allow a directory that holds nothing. Default: false. */
  readonly emptyDirectory?: boolean | undefined;
  /** Accept that the path is missing. Default: false. */
  readonly force?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface RenameInput {
  /** The path to move. */
  readonly from: string;
  /** Its new path. */
  readonly to: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SymlinkInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** What the link points to, stored as given. */
  readonly target: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface HardLinkInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** The existing file. */
  readonly target: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ReadLinkInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface RealpathInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SetAttributesInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Its length in bytes. A file is cut, or filled with zeros. */
  readonly size?: number | undefined;
  /** Its permissions. */
  readonly mode?: number | undefined;
  /** Its owner. */
  readonly uid?: number | undefined;
  /** Its group. */
  readonly gid?: number | undefined;
  /** When it was last read, in milliseconds since 1970. */
  readonly atimeMs?: number | undefined;
  /** When its content last changed. */
  readonly mtimeMs?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface OpenFileInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** As for `fopen`: `r` (the default) reads, `w` creates or empties, `a` creates or appends, `+` both reads and writes, and `x` fails if the path exists. */
  readonly flag?: ('r' | 'r+' | 'w' | 'wx' | 'w+' | 'wx+' | 'a' | 'ax' | 'a+' | 'ax+') | undefined;
  /** The permissions of a file that this call creates, before the umask. */
  readonly mode?: number | undefined;
  /** Allow the path to be a symlink. Default: true. */
  readonly follow?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface WatchInput {
  /** A path in the sandbox, absolute or relative to `root`. */
  readonly path: string;
  /** Watch subdirectories too. Default: false. */
  readonly recursive?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A change under a watched path. */
export interface WatchEvent {
  /** What happened. */
  readonly type: 'create' | 'update' | 'remove';
  /** The absolute path that it happened to. */
  readonly path: string;
}

export interface SetPortsInput {
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports: readonly number[];
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface EndpointInput {
  /** The port in the sandbox. */
  readonly port: number;
  /** The URL’s scheme. Bytes pass unchanged whichever it is. Default: `http`. */
  readonly protocol?: ('http' | 'https' | 'ws' | 'wss' | 'tcp') | undefined;
  /** The port to listen on, if that can be had. Default: a free one. */
  readonly localPort?: number | undefined;
  /** Whether every user of the listener’s machine may connect. Default: only its own user and root, where the system can tell. */
  readonly anyUser?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A loopback listener on the caller’s side that leads to a port of the sandbox. */
export interface Endpoint {
  /** Its URL, with no path or query. */
  readonly url: string;
  /** Its port on `127.0.0.1`. */
  readonly port: number;
}

export interface ReverseTunnelInput {
  /** The server’s port. */
  readonly port: number;
  /** The server’s host. Default: `127.0.0.1`. */
  readonly host?: string | undefined;
  /** The port to listen on in the sandbox. Default: a free one. */
  readonly sandboxPort?: number | undefined;
  /** Whether every user of the listener’s machine may connect. Default: only its own user and root, where the system can tell. */
  readonly anyUser?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SetNetworkPolicyInput {
  /** The new policy. */
  readonly policy: NetworkPolicy;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ListDenialsInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Connections that the network policy refused. */
export interface Denial {
  /** The name or address that was asked for. The sandbox chose it, so treat it as untrusted. */
  readonly host: string;
  /** The port. */
  readonly port: number;
  /** The address that was refused, if it came to one. */
  readonly address?: string | undefined;
  /** The rule that refused them. */
  readonly rule: string;
  /** `host`: nothing allows the host on this port. `address`: its address needs an entry in `allowedCIDRs` or `allowedServers`. `denied`: `deniedCIDRs` holds its address. */
  readonly kind: 'host' | 'address' | 'denied';
  /** How many there have been for this host, port and rule. */
  readonly count: number;
  /** When the last one was, in ISO 8601. */
  readonly lastAt: string;
}

export interface WatchDenialsInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A test of a piece of text. */
export interface Matcher {
  /** It is this. */
  readonly exact?: string | undefined;
  /** It starts with this. */
  readonly startsWith?: string | undefined;
  /** It matches this regular expression. */
  readonly regex?: string | undefined;
}

/** A test that some header or query parameter must pass. */
export interface PairMatcher {
  /** Its name. */
  readonly key?: Matcher | undefined;
  /** Its value. */
  readonly value?: Matcher | undefined;
}

/** Which requests a transformation applies to. */
export interface RequestMatch {
  /** The host. */
  readonly host: string;
  /** The port. Default: any. */
  readonly port?: number | undefined;
  /** The path. */
  readonly path?: Matcher | undefined;
  /** The methods. */
  readonly method?: readonly string[] | undefined;
  /** Query parameters. */
  readonly queryString?: readonly PairMatcher[] | undefined;
  /** Headers. */
  readonly headers?: readonly PairMatcher[] | undefined;
}

/** Headers to set on matching requests once they have left the sandbox. */
export interface RequestTransformation {
  /** The requests. */
  readonly match: RequestMatch;
  /** The headers to set. A swap of `Basic <placeholder>` for `Basic <secret>` applies inside the base64 too. */
  readonly transform: { readonly headers: Readonly<Record<string, string>> };
  /** Set them over plain HTTP too, where the network can read them. Default: only over TLS or to loopback. */
  readonly allowPlainHttp?: boolean | undefined;
}

export interface SetRequestTransformationsInput {
  /** The rules. */
  readonly transformations: readonly RequestTransformation[];
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface AddRequestTransformationsInput {
  /** The rules. */
  readonly transformations: readonly RequestTransformation[];
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SnapshotInput {
  /** What listings call it. */
  readonly label?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ForkInput {
  /** Its id. Default: a UUID. */
  readonly id?: string | undefined;
  /** Variables to set, over those that this handle was opened with. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface UsageInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CloseInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface StopInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface DestroyInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessWriteInput {
  /** What to write. */
  readonly content: Content;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessCloseStdinInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessWaitInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessIsRunningInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessSetDetachedInput {
  /** Whether it keeps running when this caller is gone. */
  readonly detached: boolean;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessKillInput {
  /** The first signal. Default: `SIGTERM`. */
  readonly killSignal?: string | undefined;
  /** How long to wait before `SIGKILL`. Default: 2000. */
  readonly graceMs?: number | undefined;
  /** Let the command itself take as long as it likes, and count `graceMs` from its exit. Default: false. */
  readonly graceAfterExit?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileReadInput {
  /** The most bytes to read. */
  readonly length: number;
  /** Read from here instead, and leave the position. */
  readonly offset?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileWriteInput {
  /** What to write. All of it is written. */
  readonly content: Uint8Array;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileSeekInput {
  /** How many bytes to move. */
  readonly offset: number;
  /** Where to count from. Default: `start`. */
  readonly from?: ('start' | 'current') | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileTruncateInput {
  /** Its new length in bytes. */
  readonly size: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileStatInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileSyncInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface FileCloseInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface TunnelCloseInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface WorkspaceOpenInput {
  /** Names the session. Any text will do. */
  readonly sessionId: string;
  /** Where to work. */
  readonly sandbox: Sandbox;
  /** A missing or empty directory. Default: one in `root`, named after the session. */
  readonly directory?: string | undefined;
  /** Fail with `CheckoutLost` rather than start afresh. Default: false. */
  readonly resume?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface WorkspaceTemplateInput {
  /** Gets the output of the set-up as it comes, with the values of `setupEnv` hidden. */
  readonly onOutput?: ((chunk: Uint8Array) => unknown) | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface WorkspaceCloseInput {
  /** Names the session. Any text will do. */
  readonly sessionId: string;
  /** The sandbox that it was opened in. */
  readonly sandbox: Sandbox;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What a session had changed when it was closed. */
export interface RecoveredWork {
  /** What `changes` would have given. */
  readonly patch: Uint8Array;
  /** The `base` of each repository, by its name. */
  readonly bases: Readonly<Record<string, string>>;
  /** When it stops being kept, in ISO 8601. */
  readonly expiresAt: string;
}

export interface CheckoutExecInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts, absolute or relative to the checkout. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** Its standard input. Default: none, as from `/dev/null`. */
  readonly stdin?: Content | undefined;
  /** How much to keep of each output. Default: 16 MiB. */
  readonly maxOutputBytes?: number | undefined;
  /** Hears all output as it comes, also past `maxOutputBytes`. A promise that it gives is awaited. If it throws or rejects, the command is ended and the call is `Failed`. */
  readonly onOutput?: ((chunk: OutputChunk) => unknown) | undefined;
  /** Ask the resolver, and if it accepts, run outside the jail. Default: false. */
  readonly escalate?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutSpawnInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts, absolute or relative to the checkout. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** All of its standard input. An empty string gives it none, as from `/dev/null`. Default: an open pipe, for `write`. */
  readonly stdin?: Content | undefined;
  /** Keep it running when this caller is gone, and log its output and exit. Default: false. */
  readonly detached?: boolean | undefined;
  /** What `listProcesses` and the log show in place of the command, such as one with a secret. */
  readonly label?: string | undefined;
  /** End all that it started if it exits with a code other than 0 while not detached. Default: false. */
  readonly killOnFailure?: boolean | undefined;
  /** With `detached`: the sandbox starts at most one process for this key, ever, and a repeat gives that one. Aborting then ends only the call. */
  readonly key?: string | undefined;
  /** With `key`: how many bytes of standard output were already read. Default: 0. */
  readonly stdoutOffset?: number | undefined;
  /** The same for standard error. */
  readonly stderrOffset?: number | undefined;
  /** Ask the resolver, and if it accepts, run outside the jail. Default: false. */
  readonly escalate?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutReadFileInput {
  /** The file, absolute or relative to the checkout. */
  readonly path: string;
  /** The first byte to read. Default: 0. */
  readonly offset?: number | undefined;
  /** The most bytes to read. Default: to the end. */
  readonly length?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutWriteFileInput {
  /** The file, absolute or relative to the checkout. */
  readonly path: string;
  /** What to write. */
  readonly content: Content;
  /** `replace` (the default) swaps the file atomically, keeping its mode and any symlink to it. `inPlace` writes into the existing file, `append` adds to its end, and `create` fails if the path exists. */
  readonly strategy?: ('replace' | 'inPlace' | 'append' | 'create') | undefined;
  /** With `inPlace`: where to write, keeping the rest of the file. */
  readonly offset?: number | undefined;
  /** With `replace`: write only if the file’s content has this SHA-256, in hex, or with `missing` if there is no file. Otherwise, or if another such write is in the way, the result is `AlreadyExists`: read the file and try again. */
  readonly expected?: string | undefined;
  /** The permissions of a file that this call creates, before the umask. */
  readonly mode?: number | undefined;
  /** Create missing parent directories. Default: true. */
  readonly parents?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutChangesInput {
  /** A checkpoint to compare with, in place of `base`. */
  readonly since?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutChangedFilesInput {
  /** A checkpoint to compare with, in place of `base`. */
  readonly since?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A file that differs. */
export interface ChangedFile {
  /** The `name` of its repository. */
  readonly repository: string;
  /** Its path, relative to the checkout that was asked. */
  readonly path: string;
  /** What happened to it. */
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Where a renamed file was. */
  readonly previousPath?: string | undefined;
}

export interface CheckoutWriteLocalFileInput {
  /** A path inside the checkout, absolute or relative to it. */
  readonly path: string;
  /** What to write. */
  readonly content: Content;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutUpdateInput {
  /** A published branch to move to instead, such as one that a reviewer has added to. */
  readonly branch?: string | undefined;
  /** For a source on the caller’s machine: a remote’s name, or a URL. Default: `origin`. */
  readonly remote?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A repository whose base has moved. */
export interface Move {
  /** Its `name`. */
  readonly repository: string;
  /** The base that it had. */
  readonly from: string;
  /** The base that it has. */
  readonly to: string;
}

/** What `update` did. Paths are relative to the checkout that was asked. */
export interface Updated {
  /** Empty if there was nothing new, or if earlier conflicts still have their markers. */
  readonly moved: readonly Move[];
  /** The files that differ between the old base and the new. */
  readonly changed: readonly string[];
  /** The files that did not merge. Edit them, as after `git merge`. */
  readonly conflicts: readonly string[];
}

export interface CheckoutPublishInput {
  /** A new branch, one that this session published, or one that has not moved past `base`. */
  readonly branch: string;
  /** The commit message. With `keepCommits`, it is for what the agent has not committed. */
  readonly message: string;
  /** Publish the agent’s commits one by one, and then the rest. Default: one commit. */
  readonly keepCommits?: boolean | undefined;
  /** For a source on the caller’s machine: a remote’s name, or a URL. Default: `origin`. */
  readonly remote?: string | undefined;
  /** With `workingTree`: also publish the changes that it started with. */
  readonly uncommitted?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What `publish` pushed. */
export interface Published {
  /** The branch. */
  readonly branch: string;
  /** The commit at its tip. */
  readonly commit: string;
}

export interface CheckoutRepositoryInput {
  /** Its `name`. */
  readonly name: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutCheckpointInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutRestoreInput {
  /** What to go back to. Default: `base`. */
  readonly checkpoint?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What `restore` did. */
export interface Restored {
  /** A checkpoint of the files as they were just before. */
  readonly undo: string;
  /** Files left out because an ignored or local file is in their way. */
  readonly skipped: readonly string[];
}

export interface CheckoutSuspendInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface CheckoutCloseInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SavedListInput {
  /** Only the work of sandboxes that had this id. */
  readonly id?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Files that were written after the set-up, and that a session’s patch leaves out. */
export interface ExtraFiles {
  /** Those that `all` gives. A name that ends with a slash stands for a folder. */
  readonly saved: readonly string[];
  /** Those that were too large to save. */
  readonly unsaved: readonly string[];
}

/** What a sandbox held when it was removed. */
export interface SavedWork {
  /** Tells it from the work of other sandboxes that had the same id. */
  readonly name: string;
  /** The sandbox’s id. */
  readonly id: string;
  /** When it was saved, in ISO 8601. */
  readonly savedAt: string;
  /** When it stops being kept, in ISO 8601. Absent until someone has read it. */
  readonly expiresAt?: string | undefined;
  /** Its sessions: the open ones, then the closed ones from the latest on. */
  readonly sessions: readonly {
    readonly sessionId: string;
    readonly closed: boolean;
    readonly bases: Readonly<Record<string, string>>;
    readonly ignored: ExtraFiles;
    readonly patchBytes: number;
  }[];
  /** The files outside every checkout. */
  readonly beside: ExtraFiles;
}

export interface SavedReadInput {
  /** A sandbox’s id, for its latest work, or a `name`. */
  readonly id: string;
  /** The session. Default: the only one. */
  readonly sessionId?: string | undefined;
  /** Add the ignored files, and those beside the checkout. Default: false. */
  readonly all?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SavedRemoveInput {
  /** Its `name`. */
  readonly name: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineReadDescriptorInput {
  /** What `openDescriptor` gave. */
  readonly descriptor: number;
  /** The most bytes to read. */
  readonly length: number;
  /** Where to read. */
  readonly offset: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineWriteDescriptorInput {
  /** What `openDescriptor` gave. */
  readonly descriptor: number;
  /** What to write. All of it is written. */
  readonly content: Uint8Array;
  /** Where to write. Left out for a file that appends. */
  readonly offset?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineTruncateDescriptorInput {
  /** What `openDescriptor` gave. */
  readonly descriptor: number;
  /** Its new length in bytes. */
  readonly size: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineStatDescriptorInput {
  /** What `openDescriptor` gave. */
  readonly descriptor: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineSyncDescriptorInput {
  /** What `openDescriptor` gave. */
  readonly descriptor: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineCloseDescriptorInput {
  /** What `openDescriptor` gave. */
  readonly descriptor: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineOpenTerminalInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts. Default: `root`. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** The width. Default: 80. */
  readonly columns?: number | undefined;
  /** The height. Default: 24. */
  readonly rows?: number | undefined;
  /** Keep it running when this caller is gone, with a screen for `attachTerminal`. Any handle can use it, and `attach` gives its log and its exit. Default: false. */
  readonly detached?: boolean | undefined;
  /** Answer the program’s queries, such as for the cursor’s position, and take them out of `streamTerminal`. Turn it off where a real terminal shows that stream and answers. Default: true. */
  readonly answerQueries?: boolean | undefined;
  /** Default: white on black. */
  readonly colours?: TerminalColours | undefined;
  /** For a detached one: lines that its screen starts with. They are in no log. */
  readonly greeting?: string | undefined;
  /** For a detached one: fail with `AlreadyExists` while another that is `alone` runs. Default: false. */
  readonly alone?: boolean | undefined;
  /** How long to gather output, unless the command ends sooner. Default: 1000. */
  readonly yieldTimeMs?: number | undefined;
  /** How much output to return, at 4 bytes a token. Past it, the head and the tail are kept. Default: 10,000. */
  readonly maxOutputTokens?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineRunInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts. Default: `root`. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** Its standard input. Default: none, as from `/dev/null`. */
  readonly stdin?: Content | undefined;
  /** How much to keep of each output. Default: 16 MiB. */
  readonly maxOutputBytes?: number | undefined;
  /** A tap that gets a copy of its output. */
  readonly tap?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A finished command, with its output as bytes. */
export interface RawExecResult {
  /** How it ended. */
  readonly outcome: 'exited' | 'signaled' | 'timedOut';
  /** Its own code, 128 + the signal’s number, or 124 for a timeout. */
  readonly exitCode: number;
  /** The signal that ended it, such as `SIGKILL`, or `SIG34` for a real-time one. */
  readonly signal?: string | undefined;
  /** True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it. */
  readonly outOfMemory?: boolean | undefined;
  /** Whether the middle of an output was left out. A line in its place says how much. */
  readonly truncated: boolean;
  /** How long it ran. */
  readonly durationMs: number;
  readonly stdout: Uint8Array;
  readonly stderr: Uint8Array;
}

export interface MachineOpenTapInput {
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineStartInput {
  /** A script for bash without rc files, or for sh where there is no bash. */
  readonly command?: string | undefined;
  /** A program and its arguments, run without a shell. */
  readonly argv?: readonly string[] | undefined;
  /** Where it starts. Default: `root`. */
  readonly cwd?: string | undefined;
  /** Variables on top of the sandbox’s. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Whether it gets the sandbox’s variables besides `env`. Default: true. */
  readonly inheritEnv?: boolean | undefined;
  /** Variables of the sandbox’s that it does not get. */
  readonly unsetEnv?: readonly string[] | undefined;
  /** When to end it and all that it started. Default: never. */
  readonly timeoutMs?: number | undefined;
  /** All of its standard input. An empty string gives it none, as from `/dev/null`. Default: an open pipe, for `write`. */
  readonly stdin?: Content | undefined;
  /** Keep it running when this caller is gone, and log its output and exit. Default: false. */
  readonly detached?: boolean | undefined;
  /** What `listProcesses` and the log show in place of the command, such as one with a secret. */
  readonly label?: string | undefined;
  /** End all that it started if it exits with a code other than 0 while not detached. Default: false. */
  readonly killOnFailure?: boolean | undefined;
  /** With `detached`: the sandbox starts at most one process for this key, ever, and a repeat gives that one. Aborting then ends only the call. */
  readonly key?: string | undefined;
  /** With `key`: how many bytes of standard output were already read. Default: 0. */
  readonly stdoutOffset?: number | undefined;
  /** The same for standard error. */
  readonly stderrOffset?: number | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A started process. */
export interface RawProcess {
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
  /** One chunk, an `Exit` as JSON, sent when it ends. */
  readonly exit: ReadableStream<Uint8Array>;
}

export interface MachineWriteStdinInput {
  readonly id: string;
  /** What to write. */
  readonly content?: Content | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineIsProcessRunningInput {
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineSetProcessDetachedInput {
  readonly id: string;
  readonly detached: boolean;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineAwaitSilenceInput {
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineIsListeningInput {
  readonly port: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineConnectInput {
  readonly port: number;
  /** The bytes to send over the connection. */
  readonly outgoing: Content;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineListenInput {
  readonly port: number;
  /** Whether every user of the listener’s machine may connect. Default: only its own user and root, where the system can tell. */
  readonly anyUser?: boolean | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineAcceptInput {
  /** The port that `listen` gave. */
  readonly port: number;
  /** The bytes to send over the connection. */
  readonly outgoing: Content;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineUnlistenInput {
  /** The port that `listen` gave. */
  readonly port: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineListRefusalsInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Requests to a jail’s proxy while no gateway ran. */
export interface Refusal {
  /** The host that was asked for, and perhaps its port. */
  readonly authority: string;
  /** How many there have been for this host, port and rule. */
  readonly count: number;
  /** When the last one was, in ISO 8601. */
  readonly lastAt: string;
}

export interface MachineIsInUseInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface MachineShutdownInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorCheckMachineInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Why a machine cannot make a jail, or a part of one. */
export interface IsolationProblem {
  readonly problem: string;
  readonly remedy: string;
}

/** What stands in the way of each part of a jail. */
export interface MachineProblems {
  readonly isolation?: IsolationProblem | undefined;
  readonly redirection?: IsolationProblem | undefined;
  readonly limits?: IsolationProblem | undefined;
  readonly copies?: string | undefined;
  readonly layers?: IsolationProblem | undefined;
}

/** What the record of a new sandbox starts with. */
export interface StoredSettings {
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports: readonly number[];
  readonly envNames: readonly string[];
  readonly prepared: boolean;
  readonly preparer?: string | undefined;
  readonly labels?: Labels | undefined;
  readonly idleStopMs?: number | undefined;
  readonly limits?: ResourceLimits | undefined;
}

export interface SupervisorCreateInput {
  readonly id: string;
  readonly settings: StoredSettings;
  readonly nonce: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** Which engine holds a container or an image, so that a later change of context does not lose it. */
export interface EngineAddress {
  /** Its command. */
  readonly name: 'docker' | 'podman';
  /** Docker’s context, or Podman’s connection. */
  readonly context?: string | undefined;
  /** Or else the address that the command was led to. */
  readonly host?: string | undefined;
}

/** What a jail can reach beyond its own directories and the system’s, as real paths. Fixed when it is created. */
export interface Walls {
  /** From the option. */
  readonly readable: readonly string[];
  /** From the option. */
  readonly writable: readonly string[];
  /** From the option. */
  readonly hidden: readonly string[];
  /** The git files and directories of the project that it wraps, which are read-only. */
  readonly git: readonly string[];
  /** What the programs on its creator’s PATH need, which is read-only. */
  readonly toolchains: readonly string[];
  /** The real path of each that was named through a symbolic link. */
  readonly links: Readonly<Record<string, string>>;
  /** Its creator’s project or working directory, if that lies in a system directory. */
  readonly withheld?: readonly string[] | undefined;
  /** What its creator loads from the project that it wraps, which is read-only. */
  readonly code?: readonly string[] | undefined;
}

/** The content of `sandbox.json`. */
export interface SandboxRecord {
  /** The version of this format. It is 2 with `storage`. */
  readonly format: 1 | 2;
  /** The sandbox’s id. */
  readonly id: string;
  /** The provider that created it. No other opens it. */
  readonly provider: string;
  /** Tells it from an earlier sandbox with the same id. */
  readonly nonce: string;
  /** When it was created, in ISO 8601. */
  readonly createdAt: string;
  /** The existing directory that it wraps. */
  readonly root?: string | undefined;
  /** The names of the directories, among those of the sandboxes, that its files were in before they were copied. */
  readonly aliases?: readonly string[] | undefined;
  /** Its root and HOME lie above shared layers. */
  readonly storage?: 'layered' | undefined;
  /** Where its files are, for `container`. */
  readonly container?:
    | {
        readonly engine: EngineAddress;
        readonly image: string;
        readonly copies: readonly string[];
        readonly id?: string | undefined;
      }
    | undefined;
  /** The walls of its jail. */
  readonly walls?: Walls | undefined;
  /** Its network policy. Default: `deny-all`. */
  readonly network?: NetworkPolicy | undefined;
  /** The hosts and address ranges that `sandbay allow` has added to that. */
  readonly admitted?: readonly string[] | undefined;
  /** The hosts that it was given secrets for, never the secrets. */
  readonly secretHosts?: readonly string[] | undefined;
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports: readonly number[];
  /** The names of its variables, never their values. */
  readonly envNames: readonly string[];
  readonly labels?: Labels | undefined;
  /** How long it keeps variables and secrets with no caller and no process. */
  readonly idleStopMs?: number | undefined;
  readonly limits?: ResourceLimits | undefined;
  /** The group that its limits were first enforced in, for a provider that names none. */
  readonly cgroup?: string | undefined;
  /** False until its template has finished. */
  readonly prepared: boolean;
  /** Until then, the process that runs the template. */
  readonly preparer?: string | undefined;
  /** Whether someone meant to come back to it, so that `prune` skips it. Default: false. */
  readonly kept?: boolean | undefined;
  /** Present if the command made the sandbox. A listing does not check its seal. */
  readonly plan?: RememberedPlan | undefined;
  /** The state of the program that the command started. */
  readonly activity?: Activity | undefined;
  /** The size of its patch, if the command made the sandbox. */
  readonly change?: ChangeSize | undefined;
}

/** A sandbox as it was found. Each call names it in full, so any later supervisor can go on with it. */
export interface Located {
  /** Its real path. */
  readonly directory: string;
  readonly record: SandboxRecord;
}

export interface SupervisorFindInput {
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorInspectInput {
  readonly id: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorListInput {
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorClearLeftoversInput {
  readonly ageMs: number;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What to change in a record. */
export interface SettingsChange {
  /** The ports that `endpoint` may reach. `0` stands for any port that is bound. */
  readonly ports?: readonly number[] | undefined;
  readonly envNames?: readonly string[] | undefined;
  readonly prepared?: boolean | undefined;
  readonly kept?: boolean | undefined;
  readonly network?: NetworkPolicy | undefined;
  readonly admitted?: readonly string[] | undefined;
  /** Present if the command made the sandbox. A listing does not check its seal. */
  readonly plan?: RememberedPlan | undefined;
  /** The state of the program that the command started. */
  readonly activity?: Activity | undefined;
  /** The size of its patch, if the command made the sandbox. */
  readonly change?: ChangeSize | undefined;
}

export interface SupervisorSaveInput {
  readonly sandbox: Located;
  readonly change: SettingsChange;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorUsageInput {
  readonly sandbox: Located;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorReachHostInput {
  readonly sandbox: Located;
  /** The branch of the pipe to join. */
  readonly branch: number;
  /** The host of escalated commands. */
  readonly unconfined: boolean;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** What a caller must know to speak to a gateway on another machine. */
export interface GatewayFacts {
  /** That machine’s proxy variables. */
  readonly proxies: Readonly<Record<string, string>>;
  /** That machine’s extra authorities, in PEM. */
  readonly certificates: readonly string[];
  readonly missingSecrets: readonly string[];
}

/** A host that a branch now leads to. */
export interface Reached {
  /** What its commands start from. */
  readonly baseEnv: Readonly<Record<string, string>>;
  /** Present for a jail. */
  readonly gateway?: GatewayFacts | undefined;
  /** The sandbox has the `limits` capability. */
  readonly canLimit?: boolean | undefined;
}

export interface SupervisorReachGatewayInput {
  readonly sandbox: Located;
  /** The branch of the pipe to join. */
  readonly branch: number;
  /** Starts one if none runs. */
  readonly start: boolean;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorClaimRemovalInput {
  readonly sandbox: Located;
  /** A random name for the claim. */
  readonly claim: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorSnapshotInput {
  readonly sandbox: Located;
  /** What listings call it. */
  readonly label?: string | undefined;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorForkInput {
  readonly sandbox: Located;
  readonly id: string;
  readonly envNames: readonly string[];
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface SupervisorRestoreInput {
  readonly id: string;
  readonly settings: StoredSettings;
  readonly snapshot: string;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** A template whose result is stored. */
export interface SharedTemplate {
  readonly name?: string | undefined;
  readonly identity: string;
  readonly caches?: { readonly key: string; readonly paths: readonly string[] } | undefined;
  /** Its network and variables. No result or cache serves a template that was given others. */
  readonly given: string;
}

export interface SupervisorStartTemplateInput {
  readonly id: string;
  readonly settings: StoredSettings;
  readonly template: SharedTemplate;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

/** How far a start from a template has come. */
export interface TemplateStep {
  readonly sandbox: Located;
  /** The sandbox is the template’s own, and waits for the caller to prepare it. */
  readonly toPrepare: boolean;
}

export interface SupervisorFinishTemplateInput {
  readonly succeeded: boolean;
  /** Aborts the call. */
  readonly signal?: AbortSignal | undefined;
}

export interface ReadFileToolInput {
  /** The file, relative to the project root or absolute. */
  readonly path: string;
  /** The first line to read. Default: 1. */
  readonly offset?: number | undefined;
  /** The most lines to read. Default: a full page. */
  readonly limit?: number | undefined;
}

export interface WriteFileToolInput {
  /** The file, relative to the project root or absolute. */
  readonly path: string;
  /** The whole content. A file that exists keeps its line endings and byte order mark. */
  readonly content: string;
}

export interface EditFileToolInput {
  /** The file, relative to the project root or absolute. */
  readonly path: string;
  /** The text to replace, with enough around it to be unique. */
  readonly old_string: string;
  /** The text to put in its place. */
  readonly new_string: string;
  /** Replace every occurrence. Default: false. */
  readonly replace_all?: boolean | undefined;
}

export interface PatchToolInput {
  /** The patch, from "*** Begin Patch" to "*** End Patch". */
  readonly patch: string;
}

export interface ListFilesToolInput {
  /** The directory. Default: the project root. */
  readonly path?: string | undefined;
  /** Only files that match this glob, such as "*.ts" (at any depth) or "src/*.{ts,tsx}" (relative to path). ** crosses directories. */
  readonly glob?: string | undefined;
}

export interface GrepToolInput {
  /** An extended regular expression for one line, such as "(get|set)Name\(", without lookaround, backreferences or inline flags. */
  readonly pattern: string;
  /** The directory or file to search. Default: the project root. */
  readonly path?: string | undefined;
  /** Only files that match this glob, such as "*.ts" (at any depth) or "src/*.{ts,tsx}" (relative to path). ** crosses directories. */
  readonly glob?: string | undefined;
  /** Take pattern as plain text. Default: false. */
  readonly literal?: boolean | undefined;
  /** Match either letter case. Default: false. */
  readonly ignore_case?: boolean | undefined;
  /** Lines to show around each match. Default: 0. */
  readonly context?: number | undefined;
}

export interface BashToolInput {
  /** The command. */
  readonly command: string;
  /** When to end it and all that it started, in milliseconds. */
  readonly timeout_ms?: number | undefined;
  /** Return at once with a job number, for bash_output and bash_kill. The job has no time limit unless you give one. */
  readonly background?: boolean | undefined;
  /** Ask the user to let it run outside the sandbox. Only for a command that the sandbox has blocked. */
  readonly escalate?: boolean | undefined;
}

export interface BashOutputToolInput {
  /** The number that bash gave when it started the job. */
  readonly job: number;
  /** How long to wait for the job to end first, in milliseconds. Default: 0. */
  readonly wait_ms?: number | undefined;
}

export interface BashKillToolInput {
  /** The number that bash gave when it started the job. */
  readonly job: number;
}

export interface ChangesToolInput {
  /** Only the changes to this file or directory. Default: all. */
  readonly path?: string | undefined;
}

/** A sandbox is opened or ended. */
export interface LifecycleEvent {
  /** The kind of event. */
  readonly type: 'lifecycle';
  /** An end repeats the fields of its start. */
  readonly phase: 'start' | 'end';
  /** Pairs a start with its end. */
  readonly id: string;
  /** The sandbox that it is about. */
  readonly sandboxId: string;
  /** The call. */
  readonly operation: 'create' | 'resume' | 'fork' | 'close' | 'stop' | 'destroy';
  /** The name of its provider. */
  readonly provider: string;
  /** At the end: the time since the start. */
  readonly durationMs?: number | undefined;
  /** At the end: the error’s code, if it failed. */
  readonly error?:
    | (
        | 'InvalidInput'
        | 'Unsupported'
        | 'Aborted'
        | 'LimitExceeded'
        | 'ConnectionLost'
        | 'Closed'
        | 'Failed'
        | 'NotFound'
        | 'AlreadyExists'
        | 'PermissionDenied'
        | 'IsDirectory'
        | 'NotDirectory'
        | 'NotEmpty'
        | 'Unavailable'
        | 'Authentication'
        | 'Declined'
        | 'TemplateFailed'
        | 'WorkspaceFailed'
        | 'CheckoutLost'
        | 'SetupFailed'
      )
    | undefined;
}

/** A command runs. For a terminal, the end says only that it has started. */
export interface CommandEvent {
  /** The kind of event. */
  readonly type: 'command';
  /** An end repeats the fields of its start. */
  readonly phase: 'start' | 'end';
  /** Pairs a start with its end. */
  readonly id: string;
  /** The sandbox that it is about. */
  readonly sandboxId: string;
  /** The call. */
  readonly operation: 'exec' | 'spawn' | 'startTerminal';
  /** The program’s name without its directory, or a script’s first word. Absent unless that is a plain name. */
  readonly program?: string | undefined;
  /** Whether Sandbay wrote the command itself, as for a checkout or a search. */
  readonly internal: boolean;
  /** Whether the command asks to run outside the jail. */
  readonly escalate: boolean;
  /** At the end: how the process ended. */
  readonly outcome?: ('exited' | 'signaled' | 'timedOut') | undefined;
  /** At the end: its exit code. */
  readonly exitCode?: number | undefined;
  /** At the end: the time since the start. */
  readonly durationMs?: number | undefined;
  /** At the end: the error’s code, if it failed. */
  readonly error?:
    | (
        | 'InvalidInput'
        | 'Unsupported'
        | 'Aborted'
        | 'LimitExceeded'
        | 'ConnectionLost'
        | 'Closed'
        | 'Failed'
        | 'NotFound'
        | 'AlreadyExists'
        | 'PermissionDenied'
        | 'IsDirectory'
        | 'NotDirectory'
        | 'NotEmpty'
        | 'Unavailable'
        | 'Authentication'
        | 'Declined'
        | 'TemplateFailed'
        | 'WorkspaceFailed'
        | 'CheckoutLost'
        | 'SetupFailed'
      )
    | undefined;
}

/** A command needs a decision. */
export interface ApprovalEvent {
  /** The kind of event. */
  readonly type: 'approval';
  /** An end repeats the fields of its start. */
  readonly phase: 'start' | 'end';
  /** Pairs a start with its end. */
  readonly id: string;
  /** The sandbox that it is about. */
  readonly sandboxId: string;
  /** The program’s name without its directory, or a script’s first word. Absent unless that is a plain name. */
  readonly program?: string | undefined;
  /** Whether the command asks to run outside the jail. */
  readonly escalate: boolean;
  /** At the end: `accept` also for the session, `deny` by a rule, and `none` without a valid answer. */
  readonly decision?: ('accept' | 'decline' | 'cancel' | 'deny' | 'none') | undefined;
  /** At the end: the time since the start. */
  readonly durationMs?: number | undefined;
  /** At the end: the error’s code, if it failed. */
  readonly error?:
    | (
        | 'InvalidInput'
        | 'Unsupported'
        | 'Aborted'
        | 'LimitExceeded'
        | 'ConnectionLost'
        | 'Closed'
        | 'Failed'
        | 'NotFound'
        | 'AlreadyExists'
        | 'PermissionDenied'
        | 'IsDirectory'
        | 'NotDirectory'
        | 'NotEmpty'
        | 'Unavailable'
        | 'Authentication'
        | 'Declined'
        | 'TemplateFailed'
        | 'WorkspaceFailed'
        | 'CheckoutLost'
        | 'SetupFailed'
      )
    | undefined;
}

/** A link broke, and is dialled again. */
export interface ReconnectEvent {
  /** The kind of event. */
  readonly type: 'reconnect';
  /** An end repeats the fields of its start. */
  readonly phase: 'start' | 'end';
  /** Pairs a start with its end. */
  readonly id: string;
  /** The sandbox that it is about. */
  readonly sandboxId: string;
  /** At the end: the time since the start. */
  readonly durationMs?: number | undefined;
  /** At the end: the error’s code, if it failed. */
  readonly error?:
    | (
        | 'InvalidInput'
        | 'Unsupported'
        | 'Aborted'
        | 'LimitExceeded'
        | 'ConnectionLost'
        | 'Closed'
        | 'Failed'
        | 'NotFound'
        | 'AlreadyExists'
        | 'PermissionDenied'
        | 'IsDirectory'
        | 'NotDirectory'
        | 'NotEmpty'
        | 'Unavailable'
        | 'Authentication'
        | 'Declined'
        | 'TemplateFailed'
        | 'WorkspaceFailed'
        | 'CheckoutLost'
        | 'SetupFailed'
      )
    | undefined;
}

/** The network policy refused a connection. */
export interface DenialEvent {
  /** The kind of event. */
  readonly type: 'denial';
  /** The sandbox that it is about. */
  readonly sandboxId: string;
  /** The name or address that was asked for. The sandbox chose it, so treat it as untrusted. */
  readonly host: string;
  /** The port. */
  readonly port: number;
  /** The address that was refused, if it came to one. */
  readonly address?: string | undefined;
  /** The rule that refused them. */
  readonly rule: string;
  /** `host`: nothing allows the host on this port. `address`: its address needs an entry in `allowedCIDRs` or `allowedServers`. `denied`: `deniedCIDRs` holds its address. */
  readonly kind: 'host' | 'address' | 'denied';
  /** How many there have been for this host, port and rule. */
  readonly count: number;
  /** When the last one was, in ISO 8601. */
  readonly lastAt: string;
}

/** A message on the diagnostics channel `sandbay`. */
export type SandboxEvent = LifecycleEvent | CommandEvent | ApprovalEvent | ReconnectEvent | DenialEvent;

/** An API key that an agent can work with. */
export interface AgentKey {
  /** Your variable that holds it. */
  readonly variable: string;
  /** The address of the API. Its host is admitted, and gets the key. */
  readonly url: string;
  /** Your variable that names another address. */
  readonly urlVariable?: string | undefined;
  /** As the preset’s, when this key is used. `{variable}` and `{url}` are filled in. */
  readonly settings?: Readonly<Record<string, Readonly<Record<string, unknown>>>> | undefined;
}

/** What lets an agent act without asking. It is used only in a sandbox with `isolation`. */
export interface AgentUnasked {
  /** Further flags. */
  readonly flags?: readonly string[] | undefined;
  /** Further variables. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Further settings. */
  readonly settings?: Readonly<Record<string, Readonly<Record<string, unknown>>>> | undefined;
}

/** How `--agent` starts a coding agent. */
export interface AgentPreset {
  /** A name on PATH, or a path from the top of the checkout. */
  readonly program: string;
  /** The command that the error for a missing program suggests. */
  readonly install?: string | undefined;
  /** Each of these that you have set is brokered. One must be set. */
  readonly keys?: readonly AgentKey[] | undefined;
  /** Further hosts to admit. */
  readonly hosts?: readonly string[] | undefined;
  /** Variables for the program. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Your variables that it gets, if you have set them. */
  readonly passEnv?: readonly string[] | undefined;
  /** Files and folders of your HOME that come along, less credentials. */
  readonly files?: readonly string[] | undefined;
  /** For a variable of yours, the folder of HOME that it stands in for. */
  readonly movedBy?: Readonly<Record<string, string>> | undefined;
  /** Keys of your settings files that cannot work in a sandbox. */
  readonly without?: readonly string[] | undefined;
  /** First-run settings, by JSON or TOML file of HOME. They outrank yours. `{checkout}` and `{folder}` are filled in. */
  readonly settings?: Readonly<Record<string, Readonly<Record<string, unknown>>>> | undefined;
  /** Flags that it always gets. */
  readonly flags?: readonly string[] | undefined;
  /** Its arguments on a terminal, with a prompt. Default: `["{flags}", "{prompt}"]`. */
  readonly interactive?: readonly string[] | undefined;
  /** Its arguments to work on a prompt to its end. Default: the same. */
  readonly unattended?: readonly string[] | undefined;
  /** What it gets only in a sandbox with `isolation`. */
  readonly unasked?: AgentUnasked | undefined;
}

/** What a run starts from, and what it may reach. It is the content of `sandbay.json`, and each key has a flag. */
export interface RunPlan {
  /** Run in a container of this image, on Docker or else on Podman. */
  readonly image?: string | undefined;
  /** Prepare the checkout with this shell command, once. */
  readonly setup?: (string | readonly string[]) | undefined;
  /** Set a variable for set-up, or pass your own. */
  readonly setupEnv?: (readonly string[] | Readonly<Record<string, string>>) | undefined;
  /** Run claude, codex, pi, gemini or opencode. The words after -- are its prompt. */
  readonly agent?: string | undefined;
  /** Give the agent an argument of its own, as in --agent-arg=--model=opus. */
  readonly agentArgs?: readonly string[] | undefined;
  /** Define an agent of your own. */
  readonly agentPresets?: Readonly<Record<string, AgentPreset>> | undefined;
  /** The shell command that judges each attempt of `try`, such as the tests. */
  readonly check?: string | undefined;
  /** The branch, tag or commit to start from. Default: HEAD. */
  readonly ref?: string | undefined;
  /** Start from the files as they are now, with uncommitted changes. */
  readonly dirty?: boolean | undefined;
  /** Also copy this ignored file, folder or glob. It stays out of the patch. */
  readonly include?: readonly string[] | undefined;
  /** Accept pointers in place of the files in Git LFS. */
  readonly lfsPointers?: boolean | undefined;
  /** Set a variable for the program, or pass your own. */
  readonly env?: (readonly string[] | Readonly<Record<string, string>>) | undefined;
  /** Let the program use your variable NAME with HOST, without seeing it. */
  readonly secrets?: readonly string[] | undefined;
  /** Admit a host, host:port, *.example.com or a group such as @npm. */
  readonly allowHosts?: readonly string[] | undefined;
  /** Admit addresses on every port, also private ones. A name for one needs --allow-host too. */
  readonly allowCidrs?: readonly string[] | undefined;
  /** Refuse addresses, whatever admits them. */
  readonly denyCidrs?: readonly string[] | undefined;
  /** allow-all (every public address) or deny-all. */
  readonly network?: ('allow-all' | 'deny-all') | undefined;
  /** Open the sandbox’s server on this port of yours, or on a free one. */
  readonly ports?: readonly number[] | undefined;
  /** Let the sandbox reach this port of yours, such as a database’s. */
  readonly forward?: readonly number[] | undefined;
  /** Let the jail read this file or folder of yours. */
  readonly readable?: readonly string[] | undefined;
  /** Let the jail read and write this file or folder of yours. What it writes is in no patch. */
  readonly writable?: readonly string[] | undefined;
  /** copied, or layered for copies that share their dependencies. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** Limit the sandbox’s commands: memoryMb=2048, cpus=1.5 or processes=512. */
  readonly limits?: ResourceLimits | undefined;
  /** End the command after this long: 90, 90s, 5m or 2h. */
  readonly timeout?: (string | number) | undefined;
  /** Run the project’s formatter on each file that a tool writes. */
  readonly formatter?: boolean | undefined;
}

/** The content of `snapshot.json`. The file’s modification time is when the snapshot was last used. */
export interface SnapshotRecord {
  /** The version of this format. It is 2 with `storage`. */
  readonly format: 1 | 2;
  /** The snapshot’s id. */
  readonly id: string;
  /** What made it. */
  readonly kind: 'snapshot' | 'template';
  /** What it was called: a snapshot’s `label`, or a template’s `name`. */
  readonly label?: string | undefined;
  /** The sandbox that it was taken of. A template has none. */
  readonly source?: string | undefined;
  /** When it was taken, in ISO 8601. */
  readonly createdAt: string;
  /** The names of the directories, among those of the sandboxes, that its files were in before they were copied. */
  readonly aliases: readonly string[];
  /** Its root and HOME lie above shared layers. */
  readonly storage?: 'layered' | undefined;
  /** Where its files are, for `container`. */
  readonly container?:
    | {
        readonly engine: EngineAddress;
        readonly image: string;
        readonly copies: readonly string[];
        readonly id?: string | undefined;
      }
    | undefined;
}

/** The content of `session.json`. */
export interface SessionRecord {
  /** In 1, checkouts are worktrees of the bare copy. In 2, each is a repository. */
  readonly format: 1 | 2;
  /** Names the session. Any text will do. */
  readonly sessionId: string;
  /** Tells it from earlier and later sessions of the same id. */
  readonly instance: string;
  /** Its working directory. Like `bare`, it is relative to the root if it is inside that. */
  readonly directory: string;
  /** What is checked out there. */
  readonly repositories: readonly {
    readonly name: string;
    readonly path: string;
    readonly base: string;
    readonly bare?: string | undefined;
  }[];
}

/** What the caller’s side remembers of a sandbox in a Coder workspace. */
export interface CoderClaim {
  /** The version of this format. */
  readonly format: 1;
  /** The sandbox’s id. */
  readonly id: string;
  /** The workspace, as `[owner/]name`. */
  readonly workspace: string;
  /** Coder’s id of the workspace. */
  readonly workspaceId: string;
  /** Whether the workspace ends with the sandbox. */
  readonly owned: boolean;
  /** Whether the workspace was created for it. `prune` deletes no other. Default: false. */
  readonly created?: boolean | undefined;
  /** When the sandbox was created, in ISO 8601. */
  readonly createdAt: string;
  /** The sandbox’s. */
  readonly labels?: Labels | undefined;
}

/** The annotation `sandbay/record` of a sandbox’s claim, or of its pod if the volume is ephemeral. */
export interface PodRecord {
  /** The version of this format. */
  readonly format: 1;
  readonly sandbox: SandboxRecord;
  /** The image of each of its pods. */
  readonly image: string;
  /** What else shapes them. */
  readonly pod: {
    readonly volume?: PodVolume | undefined;
    readonly user?: (number | 'image') | undefined;
    readonly runtimeClassName?: string | undefined;
    readonly podTemplate?: PodTemplate | undefined;
    readonly isolate?: boolean | undefined;
  };
  /** When a caller last noted a use, in ISO 8601. */
  readonly usedAt?: string | undefined;
  /** The claims on its removal that no use has cancelled. */
  readonly removers?: readonly string[] | undefined;
  /** Whether it was stopped, where its pod stays for an ephemeral volume. */
  readonly stopped?: boolean | undefined;
}

/** The content of a file in `sandbay/trust` of the state directory: the `sandbay.json` that a user has accepted. */
export interface TrustRecord {
  /** The version of this format. */
  readonly format: 1;
  /** Where the project file is. */
  readonly path: string;
  /** The hash of its bytes. */
  readonly sha256: string;
  /** Its values as `key=value`, with the real path of each path. */
  readonly grants: readonly string[];
}

/** The content of `saved.json`. */
export interface SavedRecord {
  /** The version of this format. */
  readonly format: 1;
  /** The patch of the first is `0.patch`, and so on. */
  readonly sessions: readonly {
    readonly sessionId: string;
    readonly closed: boolean;
    readonly bases: Readonly<Record<string, string>>;
    readonly ignored: ExtraFiles;
  }[];
  /** The files outside every checkout. */
  readonly beside: ExtraFiles;
}

/** What must stay true of a path outside a jail, for its wall to hold. */
export interface WallMark {
  readonly path: string;
  /** Tells the file from one that takes its place. */
  readonly identity?: string | undefined;
  /** Or else a regular expression that its text must not match. */
  readonly forbidden?: string | undefined;
}

/** What the guard of a jail watches. */
export type WallMarks = readonly WallMark[];

/** What a host is started with. */
export interface HostSettings {
  readonly root: string;
  /** Marks the sandbox’s processes. */
  readonly token: string;
  /** A private directory for the host’s own files. */
  readonly scratch: string;
  /** Where the logs of detached processes stay. Default: in `scratch`. */
  readonly logs?: string | undefined;
  /** A directory whose time of modification it keeps at that of the last use. */
  readonly useStamp?: string | undefined;
  /** How long it stays for its variables alone. Default: for ever. */
  readonly idleStopMs?: number | undefined;
  /** It runs in a container of the sandbox’s own, under an init process. */
  readonly contained?: boolean | undefined;
  /** For a sandbox with limits: the descriptors of `cgroup.procs` of its commands’ group, and of `memory.events`. */
  readonly group?: { readonly members: number; readonly memoryEvents?: number | undefined } | undefined;
  /** The ports to relay to the gateway’s socket: the proxy’s, and the one that all other TCP is sent to. Without a socket, the gateway opens a pipe to the host. */
  readonly gateway?:
    | { readonly port: number; readonly redirectPort?: number | undefined; readonly socket?: string | undefined }
    | undefined;
}

/** The caller’s first frame on a pipe. */
export interface Hello {
  /** Names this caller across reconnects. */
  readonly session: string;
  /** Present on a reconnect: how many frames have arrived. */
  readonly received?: number | undefined;
  /** How long the session outlives a broken pipe. */
  readonly graceMs: number;
  /** Variables for this session’s commands. */
  readonly baseEnv: Readonly<Record<string, string>>;
  /** Variables for the host to hold for every session. */
  readonly env: Readonly<Record<string, string>>;
  /** The session is only for a check, and is no use of the sandbox. */
  readonly looking?: boolean | undefined;
}

/** The host’s first frame on a pipe. */
export interface Welcome {
  /** How many frames of this session have arrived, so that the rest are sent again. */
  readonly received: number;
  readonly envNames: readonly string[];
  /** It relays the TCP of programs that ignore proxies. */
  readonly redirected?: boolean | undefined;
}

/** What the host stores of a detached process, as `process.json` beside its output. */
export interface ProcessRecord {
  /** The version of this format. */
  readonly format: 1;
  /** What `attach` and `killProcess` take. */
  readonly id: string;
  /** Its process id in the sandbox. */
  readonly pid: number;
  /** What it runs, for display. */
  readonly command: string;
  /** The `key` that it was spawned with. */
  readonly key?: string | undefined;
  /** When it started, in ISO 8601. */
  readonly startedAt: string;
  /** How it ended. Absent while it runs, and if it is `lost`. */
  readonly exit?: Exit | undefined;
  /** True for a detached terminal, whose output is all on `stdout`. */
  readonly terminal?: boolean | undefined;
}

/** What the host stores before it starts a process that has a key, as `key.json`. */
export interface ProcessKey {
  /** The version of this format. */
  readonly format: 1;
  /** A SHA-256 of what was asked to run, less its variables. */
  readonly request: string;
  /** When it started, in ISO 8601. */
  readonly startedAt: string;
}

/** A request. */
export interface CallMessage {
  readonly operation: string;
  /** The JSON part. */
  readonly value?: unknown | undefined;
  /** The stream that carries each field of bytes. */
  readonly streams?: Readonly<Record<string, number>> | undefined;
}

/** A failure, as it crosses the wire. */
export interface WireError {
  readonly code:
    | 'InvalidInput'
    | 'Unsupported'
    | 'Aborted'
    | 'LimitExceeded'
    | 'ConnectionLost'
    | 'Closed'
    | 'Failed'
    | 'NotFound'
    | 'AlreadyExists'
    | 'PermissionDenied'
    | 'IsDirectory'
    | 'NotDirectory'
    | 'NotEmpty'
    | 'Unavailable'
    | 'Authentication'
    | 'Declined'
    | 'TemplateFailed'
    | 'WorkspaceFailed'
    | 'CheckoutLost'
    | 'SetupFailed';
  readonly message: string;
  /** The operating system’s name for it. */
  readonly errno?: string | undefined;
  /** The capability that is lacking. */
  readonly capability?: string | undefined;
  /** Nobody saw the process end. */
  readonly outcome?: 'lost' | undefined;
}

/** The answer to a request. */
export interface ReplyMessage {
  readonly error?: WireError | undefined;
  /** The JSON part. */
  readonly value?: unknown | undefined;
  /** The stream that carries each field of bytes. */
  readonly streams?: Readonly<Record<string, number>> | undefined;
}

/** How a gateway reaches the host in a container. */
export interface GatewayInlet {
  /** The engine’s command. */
  readonly engine: readonly string[];
  /** The container’s id. */
  readonly container: string;
  /** The program in it that leads to the host. */
  readonly door: readonly string[];
  /** The variables of the engine’s command. */
  readonly env: Readonly<Record<string, string>>;
}

/** What a gateway is started with. */
export interface GatewaySettings {
  /** Where the sandbox’s record is. */
  readonly directory: string;
  /** Tells the record from a later one. */
  readonly nonce: string;
  /** Names the sandbox’s sockets. */
  readonly token: string;
  /** How long it stays for its secrets alone. Default: for ever. */
  readonly idleStopMs?: number | undefined;
}

/** The one line that a caller sends on a connection. Each has the gateway read the stored policy again. */
export interface GatewayRequest {
  /** What else to do. */
  readonly action: 'refresh' | 'lend' | 'set' | 'add' | 'list' | 'watch';
  /** The caller’s proxy variables. */
  readonly proxies: Readonly<Record<string, string>>;
  /** The caller’s extra authorities, in PEM. */
  readonly certificates: readonly string[];
  /** For a container: the answer comes once the way in is open. */
  readonly inlet?: GatewayInlet | undefined;
  /** With `lend`: in force until the connection ends. */
  readonly policy?: NetworkPolicy | undefined;
  /** With `set` and `add`. */
  readonly transformations?: readonly RequestTransformation[] | undefined;
}

/** The first line of the answer. After that of `watch`, each further one brings a denial. */
export interface GatewayReply {
  readonly error?: WireError | undefined;
  readonly missingSecrets?: readonly string[] | undefined;
  readonly denials?: readonly Denial[] | undefined;
}

/** The first frame that a supervisor on another machine gets. */
export interface SupervisorSettings {
  /** The provider that it works for. */
  readonly name: string;
  /** The variables of the account’s login, which become its own. */
  readonly login: Readonly<Record<string, string>>;
  /** The caller’s values for `passEnv`. */
  readonly passed: Readonly<Record<string, string>>;
  readonly directory?: string | undefined;
  readonly root?: string | undefined;
  readonly isolate?: boolean | undefined;
  /** The time between keepalives, on a link that has none of its own. */
  readonly beatMs?: number | undefined;
  /** Variables of the caller to pass on, beyond PATH, locale, TERM and TZ. */
  readonly passEnv?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only. */
  readonly readable?: readonly string[] | undefined;
  /** More files and directories that new sandboxes can read and write. */
  readonly writable?: readonly string[] | undefined;
  /** Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened. */
  readonly hidden?: readonly string[] | undefined;
  /** PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`. */
  readonly extraCertificates?: readonly string[] | undefined;
  /** A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd. */
  readonly cgroup?: string | undefined;
  /** How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`. */
  readonly storage?: ('copied' | 'layered') | undefined;
  /** The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB. */
  readonly maxTemplateBytes?: number | undefined;
}

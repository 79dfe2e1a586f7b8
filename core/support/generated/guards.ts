// Generated from spec/ by `npm run generate`. Do not edit.

import type { Guard } from '../validation/guard.ts';
import * as checks from './checks.ts';
import type * as types from './types.ts';

export function guardProvider(guard: Guard, target: types.Provider): types.Provider {
  return {
    get name() {
      return target.name;
    },
    get knownCapabilities() {
      return target.knownCapabilities;
    },
    create: (input = {}) => guard('create', checks.providerCreateInput, input, (input) => target.create(input)),
    ensure: (input) => guard('ensure', checks.providerEnsureInput, input, (input) => target.ensure(input)),
    resume: (input) => guard('resume', checks.providerResumeInput, input, (input) => target.resume(input)),
    list: (input = {}) => guard('list', checks.providerListInput, input, (input) => target.list(input)),
    usage: (input) => guard('usage', checks.providerUsageInput, input, (input) => target.usage(input)),
    stop: (input) => guard('stop', checks.providerStopInput, input, (input) => target.stop(input)),
    destroy: (input) => guard('destroy', checks.providerDestroyInput, input, (input) => target.destroy(input)),
    prune: (input) => guard('prune', checks.providerPruneInput, input, (input) => target.prune(input)),
    listSnapshots: (input = {}) =>
      guard('listSnapshots', checks.providerListSnapshotsInput, input, (input) => target.listSnapshots(input)),
    removeSnapshot: (input) =>
      guard('removeSnapshot', checks.providerRemoveSnapshotInput, input, (input) => target.removeSnapshot(input)),
    pruneSnapshots: (input) =>
      guard('pruneSnapshots', checks.providerPruneSnapshotsInput, input, (input) => target.pruneSnapshots(input)),
  };
}

export function guardSandbox(guard: Guard, target: types.Sandbox): types.Sandbox {
  return {
    get id() {
      return target.id;
    },
    get provider() {
      return target.provider;
    },
    get root() {
      return target.root;
    },
    get capabilities() {
      return target.capabilities;
    },
    get ports() {
      return target.ports;
    },
    get missingEnv() {
      return target.missingEnv;
    },
    get missingSecrets() {
      return target.missingSecrets;
    },
    exec: (input) => guard('exec', checks.execInput, input, (input) => target.exec(input)),
    spawn: (input) => guard('spawn', checks.spawnInput, input, (input) => target.spawn(input)),
    attach: (input) => guard('attach', checks.attachInput, input, (input) => target.attach(input), 'detach'),
    listProcesses: (input = {}) =>
      guard('listProcesses', checks.listProcessesInput, input, (input) => target.listProcesses(input), 'detach'),
    killProcess: (input) =>
      guard('killProcess', checks.killProcessInput, input, (input) => target.killProcess(input), 'detach'),
    startTerminal: (input) =>
      guard('startTerminal', checks.startTerminalInput, input, (input) => target.startTerminal(input), 'terminals'),
    writeTerminal: (input) =>
      guard('writeTerminal', checks.writeTerminalInput, input, (input) => target.writeTerminal(input), 'terminals'),
    readTerminal: (input) =>
      guard('readTerminal', checks.readTerminalInput, input, (input) => target.readTerminal(input), 'terminals'),
    streamTerminal: (input) =>
      guard('streamTerminal', checks.streamTerminalInput, input, (input) => target.streamTerminal(input), 'terminals'),
    attachTerminal: (input) =>
      guard('attachTerminal', checks.attachTerminalInput, input, (input) => target.attachTerminal(input), 'terminals'),
    resizeTerminal: (input) =>
      guard('resizeTerminal', checks.resizeTerminalInput, input, (input) => target.resizeTerminal(input), 'terminals'),
    snapshotTerminal: (input) =>
      guard(
        'snapshotTerminal',
        checks.snapshotTerminalInput,
        input,
        (input) => target.snapshotTerminal(input),
        'terminals',
      ),
    listTerminals: (input = {}) =>
      guard('listTerminals', checks.listTerminalsInput, input, (input) => target.listTerminals(input), 'terminals'),
    terminateTerminal: (input) =>
      guard(
        'terminateTerminal',
        checks.terminateTerminalInput,
        input,
        (input) => target.terminateTerminal(input),
        'terminals',
      ),
    readFile: (input) => guard('readFile', checks.readFileInput, input, (input) => target.readFile(input)),
    readStream: (input) => guard('readStream', checks.readFileInput, input, (input) => target.readStream(input)),
    readLines: (input) => guard('readLines', checks.readLinesInput, input, (input) => target.readLines(input)),
    writeFile: (input) => guard('writeFile', checks.writeFileInput, input, (input) => target.writeFile(input)),
    stat: (input) => guard('stat', checks.statInput, input, (input) => target.stat(input)),
    checkAccess: (input) => guard('checkAccess', checks.checkAccessInput, input, (input) => target.checkAccess(input)),
    listDirectory: (input) =>
      guard('listDirectory', checks.listDirectoryInput, input, (input) => target.listDirectory(input)),
    makeDirectory: (input) =>
      guard('makeDirectory', checks.makeDirectoryInput, input, (input) => target.makeDirectory(input)),
    makeTemporary: (input = {}) =>
      guard('makeTemporary', checks.makeTemporaryInput, input, (input) => target.makeTemporary(input)),
    copy: (input) => guard('copy', checks.copyInput, input, (input) => target.copy(input)),
    remove: (input) => guard('remove', checks.removeInput, input, (input) => target.remove(input)),
    rename: (input) => guard('rename', checks.renameInput, input, (input) => target.rename(input)),
    symlink: (input) => guard('symlink', checks.symlinkInput, input, (input) => target.symlink(input)),
    hardLink: (input) => guard('hardLink', checks.hardLinkInput, input, (input) => target.hardLink(input)),
    readLink: (input) => guard('readLink', checks.readLinkInput, input, (input) => target.readLink(input)),
    realpath: (input) => guard('realpath', checks.realpathInput, input, (input) => target.realpath(input)),
    setAttributes: (input) =>
      guard('setAttributes', checks.setAttributesInput, input, (input) => target.setAttributes(input)),
    openFile: (input) => guard('openFile', checks.openFileInput, input, (input) => target.openFile(input), 'openFiles'),
    watch: (input) => guard('watch', checks.watchInput, input, (input) => target.watch(input), 'watch'),
    setPorts: (input) => guard('setPorts', checks.setPortsInput, input, (input) => target.setPorts(input), 'ports'),
    endpoint: (input) => guard('endpoint', checks.endpointInput, input, (input) => target.endpoint(input), 'ports'),
    reverseTunnel: (input) =>
      guard(
        'reverseTunnel',
        checks.reverseTunnelInput,
        input,
        (input) => target.reverseTunnel(input),
        'reverseTunnels',
      ),
    setNetworkPolicy: (input) =>
      guard('setNetworkPolicy', checks.setNetworkPolicyInput, input, (input) => target.setNetworkPolicy(input)),
    listDenials: (input = {}) =>
      guard('listDenials', checks.listDenialsInput, input, (input) => target.listDenials(input), 'networkPolicy'),
    watchDenials: (input = {}) =>
      guard('watchDenials', checks.watchDenialsInput, input, (input) => target.watchDenials(input), 'networkPolicy'),
    setRequestTransformations: (input) =>
      guard(
        'setRequestTransformations',
        checks.setRequestTransformationsInput,
        input,
        (input) => target.setRequestTransformations(input),
        'brokering',
      ),
    addRequestTransformations: (input) =>
      guard(
        'addRequestTransformations',
        checks.addRequestTransformationsInput,
        input,
        (input) => target.addRequestTransformations(input),
        'brokering',
      ),
    snapshot: (input = {}) =>
      guard('snapshot', checks.snapshotInput, input, (input) => target.snapshot(input), 'snapshots'),
    fork: (input = {}) => guard('fork', checks.forkInput, input, (input) => target.fork(input), 'snapshots'),
    usage: (input = {}) => guard('usage', checks.usageInput, input, (input) => target.usage(input)),
    close: (input = {}) => guard('close', checks.closeInput, input, (input) => target.close(input)),
    stop: (input = {}) => guard('stop', checks.stopInput, input, (input) => target.stop(input)),
    destroy: (input = {}) => guard('destroy', checks.destroyInput, input, (input) => target.destroy(input)),
    [Symbol.asyncDispose]: () => target[Symbol.asyncDispose](),
  };
}

export function guardSandboxProcess(guard: Guard, target: types.SandboxProcess): types.SandboxProcess {
  return {
    get id() {
      return target.id;
    },
    get pid() {
      return target.pid;
    },
    get stdout() {
      return target.stdout;
    },
    get stderr() {
      return target.stderr;
    },
    get stdoutOffset() {
      return target.stdoutOffset;
    },
    get stderrOffset() {
      return target.stderrOffset;
    },
    write: (input) => guard('write', checks.processWriteInput, input, (input) => target.write(input)),
    closeStdin: (input = {}) =>
      guard('closeStdin', checks.processCloseStdinInput, input, (input) => target.closeStdin(input)),
    wait: (input = {}) => guard('wait', checks.processWaitInput, input, (input) => target.wait(input)),
    isRunning: (input = {}) =>
      guard('isRunning', checks.processIsRunningInput, input, (input) => target.isRunning(input)),
    setDetached: (input) =>
      guard('setDetached', checks.processSetDetachedInput, input, (input) => target.setDetached(input), 'detach'),
    kill: (input = {}) => guard('kill', checks.processKillInput, input, (input) => target.kill(input)),
    [Symbol.asyncDispose]: () => target[Symbol.asyncDispose](),
  };
}

export function guardSandboxFile(guard: Guard, target: types.SandboxFile): types.SandboxFile {
  return {
    read: (input) => guard('read', checks.fileReadInput, input, (input) => target.read(input)),
    write: (input) => guard('write', checks.fileWriteInput, input, (input) => target.write(input)),
    seek: (input) => guard('seek', checks.fileSeekInput, input, (input) => target.seek(input)),
    truncate: (input) => guard('truncate', checks.fileTruncateInput, input, (input) => target.truncate(input)),
    stat: (input = {}) => guard('stat', checks.fileStatInput, input, (input) => target.stat(input)),
    sync: (input = {}) => guard('sync', checks.fileSyncInput, input, (input) => target.sync(input)),
    close: (input = {}) => guard('close', checks.fileCloseInput, input, (input) => target.close(input)),
    [Symbol.asyncDispose]: () => target[Symbol.asyncDispose](),
  };
}

export function guardTunnel(guard: Guard, target: types.Tunnel): types.Tunnel {
  return {
    get port() {
      return target.port;
    },
    close: (input = {}) => guard('close', checks.tunnelCloseInput, input, (input) => target.close(input)),
    [Symbol.asyncDispose]: () => target[Symbol.asyncDispose](),
  };
}

export function guardWorkspace(guard: Guard, target: types.Workspace): types.Workspace {
  return {
    open: (input) => guard('open', checks.workspaceOpenInput, input, (input) => target.open(input)),
    template: (input = {}) =>
      guard('template', checks.workspaceTemplateInput, input, (input) => target.template(input)),
    close: (input) => guard('close', checks.workspaceCloseInput, input, (input) => target.close(input)),
    recover: (input) => guard('recover', checks.workspaceCloseInput, input, (input) => target.recover(input)),
  };
}

export function guardCheckout(guard: Guard, target: types.Checkout): types.Checkout {
  return {
    get sessionId() {
      return target.sessionId;
    },
    get directory() {
      return target.directory;
    },
    get branch() {
      return target.branch;
    },
    get base() {
      return target.base;
    },
    get repositories() {
      return target.repositories;
    },
    exec: (input) => guard('exec', checks.checkoutExecInput, input, (input) => target.exec(input)),
    spawn: (input) => guard('spawn', checks.checkoutSpawnInput, input, (input) => target.spawn(input)),
    readFile: (input) => guard('readFile', checks.checkoutReadFileInput, input, (input) => target.readFile(input)),
    writeFile: (input) => guard('writeFile', checks.checkoutWriteFileInput, input, (input) => target.writeFile(input)),
    changes: (input = {}) => guard('changes', checks.checkoutChangesInput, input, (input) => target.changes(input)),
    changedFiles: (input = {}) =>
      guard('changedFiles', checks.checkoutChangedFilesInput, input, (input) => target.changedFiles(input)),
    writeLocalFile: (input) =>
      guard('writeLocalFile', checks.checkoutWriteLocalFileInput, input, (input) => target.writeLocalFile(input)),
    update: (input = {}) => guard('update', checks.checkoutUpdateInput, input, (input) => target.update(input)),
    publish: (input) => guard('publish', checks.checkoutPublishInput, input, (input) => target.publish(input)),
    repository: (input) =>
      guard('repository', checks.checkoutRepositoryInput, input, (input) => target.repository(input)),
    checkpoint: (input = {}) =>
      guard('checkpoint', checks.checkoutCheckpointInput, input, (input) => target.checkpoint(input)),
    restore: (input = {}) => guard('restore', checks.checkoutRestoreInput, input, (input) => target.restore(input)),
    suspend: (input = {}) => guard('suspend', checks.checkoutSuspendInput, input, (input) => target.suspend(input)),
    close: (input = {}) => guard('close', checks.checkoutCloseInput, input, (input) => target.close(input)),
  };
}

export function guardRepositoryCheckout(guard: Guard, target: types.RepositoryCheckout): types.RepositoryCheckout {
  return {
    get name() {
      return target.name;
    },
    get directory() {
      return target.directory;
    },
    get branch() {
      return target.branch;
    },
    get base() {
      return target.base;
    },
    exec: (input) => guard('exec', checks.checkoutExecInput, input, (input) => target.exec(input)),
    spawn: (input) => guard('spawn', checks.checkoutSpawnInput, input, (input) => target.spawn(input)),
    readFile: (input) => guard('readFile', checks.checkoutReadFileInput, input, (input) => target.readFile(input)),
    writeFile: (input) => guard('writeFile', checks.checkoutWriteFileInput, input, (input) => target.writeFile(input)),
    changes: (input = {}) => guard('changes', checks.checkoutChangesInput, input, (input) => target.changes(input)),
    changedFiles: (input = {}) =>
      guard('changedFiles', checks.checkoutChangedFilesInput, input, (input) => target.changedFiles(input)),
    writeLocalFile: (input) =>
      guard('writeLocalFile', checks.checkoutWriteLocalFileInput, input, (input) => target.writeLocalFile(input)),
    update: (input = {}) => guard('update', checks.checkoutUpdateInput, input, (input) => target.update(input)),
    publish: (input) => guard('publish', checks.checkoutPublishInput, input, (input) => target.publish(input)),
  };
}

export function guardSavedPatches(guard: Guard, target: types.SavedPatches): types.SavedPatches {
  return {
    list: (input = {}) => guard('list', checks.savedListInput, input, (input) => target.list(input)),
    read: (input) => guard('read', checks.savedReadInput, input, (input) => target.read(input)),
    remove: (input) => guard('remove', checks.savedRemoveInput, input, (input) => target.remove(input)),
  };
}

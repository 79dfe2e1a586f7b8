// Generated from spec/machine.ts by `npm run generate`. Do not edit.

import { type Route, route } from '../program/route.ts';
import { operations } from './operations.ts';
import type * as types from '../../../support/generated/types.ts';

export interface Handlers {
  readFile(input: types.ReadFileInput): Promise<Uint8Array>;
  readStream(input: types.ReadFileInput): Promise<ReadableStream<Uint8Array>>;
  readLines(input: types.ReadLinesInput): Promise<types.LinePage>;
  writeFile(input: types.WriteFileInput): Promise<void>;
  stat(input: types.StatInput): Promise<types.FileStat>;
  checkAccess(input: types.CheckAccessInput): Promise<void>;
  listDirectory(input: types.ListDirectoryInput): Promise<readonly types.DirectoryEntry[]>;
  makeDirectory(input: types.MakeDirectoryInput): Promise<void>;
  makeTemporary(input: types.MakeTemporaryInput): Promise<string>;
  copy(input: types.CopyInput): Promise<void>;
  remove(input: types.RemoveInput): Promise<void>;
  rename(input: types.RenameInput): Promise<void>;
  symlink(input: types.SymlinkInput): Promise<void>;
  hardLink(input: types.HardLinkInput): Promise<void>;
  readLink(input: types.ReadLinkInput): Promise<string>;
  realpath(input: types.RealpathInput): Promise<string>;
  setAttributes(input: types.SetAttributesInput): Promise<void>;
  openDescriptor(input: types.OpenFileInput): Promise<number>;
  readDescriptor(input: types.MachineReadDescriptorInput): Promise<Uint8Array>;
  writeDescriptor(input: types.MachineWriteDescriptorInput): Promise<void>;
  truncateDescriptor(input: types.MachineTruncateDescriptorInput): Promise<void>;
  statDescriptor(input: types.MachineStatDescriptorInput): Promise<types.FileStat>;
  syncDescriptor(input: types.MachineSyncDescriptorInput): Promise<void>;
  closeDescriptor(input: types.MachineCloseDescriptorInput): Promise<void>;
  listProcesses(input: types.ListProcessesInput): Promise<readonly types.ProcessSummary[]>;
  killProcess(input: types.KillProcessInput): Promise<boolean>;
  writeTerminal(input: types.WriteTerminalInput): Promise<types.TerminalOutput>;
  readTerminal(input: types.ReadTerminalInput): Promise<types.TerminalOutput>;
  streamTerminal(input: types.StreamTerminalInput): Promise<ReadableStream<Uint8Array>>;
  attachTerminal(input: types.AttachTerminalInput): Promise<ReadableStream<Uint8Array>>;
  resizeTerminal(input: types.ResizeTerminalInput): Promise<void>;
  snapshotTerminal(input: types.SnapshotTerminalInput): Promise<types.TerminalSnapshot>;
  listTerminals(input: types.ListTerminalsInput): Promise<readonly types.TerminalSummary[]>;
  terminateTerminal(input: types.TerminateTerminalInput): Promise<types.TerminalOutput>;
  openTerminal(input: types.MachineOpenTerminalInput): Promise<types.TerminalOutput>;
  run(input: types.MachineRunInput): Promise<types.RawExecResult>;
  openTap(input: types.MachineOpenTapInput): Promise<ReadableStream<Uint8Array>>;
  start(input: types.MachineStartInput): Promise<types.RawProcess>;
  follow(input: types.AttachInput): Promise<types.RawProcess>;
  writeStdin(input: types.MachineWriteStdinInput): Promise<void>;
  isProcessRunning(input: types.MachineIsProcessRunningInput): Promise<boolean>;
  setProcessDetached(input: types.MachineSetProcessDetachedInput): Promise<void>;
  awaitSilence(input: types.MachineAwaitSilenceInput): Promise<void>;
  watchChanges(input: types.WatchInput): Promise<ReadableStream<Uint8Array>>;
  isListening(input: types.MachineIsListeningInput): Promise<boolean>;
  connect(input: types.MachineConnectInput): Promise<ReadableStream<Uint8Array>>;
  listen(input: types.MachineListenInput): Promise<number>;
  accept(input: types.MachineAcceptInput): Promise<ReadableStream<Uint8Array>>;
  unlisten(input: types.MachineUnlistenInput): Promise<void>;
  listRefusals(input: types.MachineListRefusalsInput): Promise<readonly types.Refusal[]>;
  isInUse(input: types.MachineIsInUseInput): Promise<boolean>;
  shutdown(input: types.MachineShutdownInput): Promise<void>;
}

export function routesTo(handlers: Handlers): Map<string, Route> {
  return new Map([
    ['readFile', route(operations.readFile, handlers.readFile)],
    ['readStream', route(operations.readStream, handlers.readStream)],
    ['readLines', route(operations.readLines, handlers.readLines)],
    ['writeFile', route(operations.writeFile, handlers.writeFile)],
    ['stat', route(operations.stat, handlers.stat)],
    ['checkAccess', route(operations.checkAccess, handlers.checkAccess)],
    ['listDirectory', route(operations.listDirectory, handlers.listDirectory)],
    ['makeDirectory', route(operations.makeDirectory, handlers.makeDirectory)],
    ['makeTemporary', route(operations.makeTemporary, handlers.makeTemporary)],
    ['copy', route(operations.copy, handlers.copy)],
    ['remove', route(operations.remove, handlers.remove)],
    ['rename', route(operations.rename, handlers.rename)],
    ['symlink', route(operations.symlink, handlers.symlink)],
    ['hardLink', route(operations.hardLink, handlers.hardLink)],
    ['readLink', route(operations.readLink, handlers.readLink)],
    ['realpath', route(operations.realpath, handlers.realpath)],
    ['setAttributes', route(operations.setAttributes, handlers.setAttributes)],
    ['openDescriptor', route(operations.openDescriptor, handlers.openDescriptor)],
    ['readDescriptor', route(operations.readDescriptor, handlers.readDescriptor)],
    ['writeDescriptor', route(operations.writeDescriptor, handlers.writeDescriptor)],
    ['truncateDescriptor', route(operations.truncateDescriptor, handlers.truncateDescriptor)],
    ['statDescriptor', route(operations.statDescriptor, handlers.statDescriptor)],
    ['syncDescriptor', route(operations.syncDescriptor, handlers.syncDescriptor)],
    ['closeDescriptor', route(operations.closeDescriptor, handlers.closeDescriptor)],
    ['listProcesses', route(operations.listProcesses, handlers.listProcesses)],
    ['killProcess', route(operations.killProcess, handlers.killProcess)],
    ['writeTerminal', route(operations.writeTerminal, handlers.writeTerminal)],
    ['readTerminal', route(operations.readTerminal, handlers.readTerminal)],
    ['streamTerminal', route(operations.streamTerminal, handlers.streamTerminal)],
    ['attachTerminal', route(operations.attachTerminal, handlers.attachTerminal)],
    ['resizeTerminal', route(operations.resizeTerminal, handlers.resizeTerminal)],
    ['snapshotTerminal', route(operations.snapshotTerminal, handlers.snapshotTerminal)],
    ['listTerminals', route(operations.listTerminals, handlers.listTerminals)],
    ['terminateTerminal', route(operations.terminateTerminal, handlers.terminateTerminal)],
    ['openTerminal', route(operations.openTerminal, handlers.openTerminal)],
    ['run', route(operations.run, handlers.run)],
    ['openTap', route(operations.openTap, handlers.openTap)],
    ['start', route(operations.start, handlers.start)],
    ['follow', route(operations.follow, handlers.follow)],
    ['writeStdin', route(operations.writeStdin, handlers.writeStdin)],
    ['isProcessRunning', route(operations.isProcessRunning, handlers.isProcessRunning)],
    ['setProcessDetached', route(operations.setProcessDetached, handlers.setProcessDetached)],
    ['awaitSilence', route(operations.awaitSilence, handlers.awaitSilence)],
    ['watchChanges', route(operations.watchChanges, handlers.watchChanges)],
    ['isListening', route(operations.isListening, handlers.isListening)],
    ['connect', route(operations.connect, handlers.connect)],
    ['listen', route(operations.listen, handlers.listen)],
    ['accept', route(operations.accept, handlers.accept)],
    ['unlisten', route(operations.unlisten, handlers.unlisten)],
    ['listRefusals', route(operations.listRefusals, handlers.listRefusals)],
    ['isInUse', route(operations.isInUse, handlers.isInUse)],
    ['shutdown', route(operations.shutdown, handlers.shutdown)],
  ]);
}

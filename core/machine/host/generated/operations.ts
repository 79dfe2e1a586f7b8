// Generated from spec/machine.ts by `npm run generate`. Do not edit.

import type { WireOperation } from '../wire/payload.ts';
import * as is from '../../../support/validation/is.ts';
import * as checks from '../../../support/generated/checks.ts';
import type * as types from '../../../support/generated/types.ts';

interface Operations {
  readFile: WireOperation<types.ReadFileInput, Uint8Array>;
  readStream: WireOperation<types.ReadFileInput, ReadableStream<Uint8Array>>;
  readLines: WireOperation<types.ReadLinesInput, types.LinePage>;
  writeFile: WireOperation<types.WriteFileInput, void>;
  stat: WireOperation<types.StatInput, types.FileStat>;
  checkAccess: WireOperation<types.CheckAccessInput, void>;
  listDirectory: WireOperation<types.ListDirectoryInput, readonly types.DirectoryEntry[]>;
  makeDirectory: WireOperation<types.MakeDirectoryInput, void>;
  makeTemporary: WireOperation<types.MakeTemporaryInput, string>;
  copy: WireOperation<types.CopyInput, void>;
  remove: WireOperation<types.RemoveInput, void>;
  rename: WireOperation<types.RenameInput, void>;
  symlink: WireOperation<types.SymlinkInput, void>;
  hardLink: WireOperation<types.HardLinkInput, void>;
  readLink: WireOperation<types.ReadLinkInput, string>;
  realpath: WireOperation<types.RealpathInput, string>;
  setAttributes: WireOperation<types.SetAttributesInput, void>;
  openDescriptor: WireOperation<types.OpenFileInput, number>;
  readDescriptor: WireOperation<types.MachineReadDescriptorInput, Uint8Array>;
  writeDescriptor: WireOperation<types.MachineWriteDescriptorInput, void>;
  truncateDescriptor: WireOperation<types.MachineTruncateDescriptorInput, void>;
  statDescriptor: WireOperation<types.MachineStatDescriptorInput, types.FileStat>;
  syncDescriptor: WireOperation<types.MachineSyncDescriptorInput, void>;
  closeDescriptor: WireOperation<types.MachineCloseDescriptorInput, void>;
  listProcesses: WireOperation<types.ListProcessesInput, readonly types.ProcessSummary[]>;
  killProcess: WireOperation<types.KillProcessInput, boolean>;
  writeTerminal: WireOperation<types.WriteTerminalInput, types.TerminalOutput>;
  readTerminal: WireOperation<types.ReadTerminalInput, types.TerminalOutput>;
  streamTerminal: WireOperation<types.StreamTerminalInput, ReadableStream<Uint8Array>>;
  attachTerminal: WireOperation<types.AttachTerminalInput, ReadableStream<Uint8Array>>;
  resizeTerminal: WireOperation<types.ResizeTerminalInput, void>;
  snapshotTerminal: WireOperation<types.SnapshotTerminalInput, types.TerminalSnapshot>;
  listTerminals: WireOperation<types.ListTerminalsInput, readonly types.TerminalSummary[]>;
  terminateTerminal: WireOperation<types.TerminateTerminalInput, types.TerminalOutput>;
  openTerminal: WireOperation<types.MachineOpenTerminalInput, types.TerminalOutput>;
  run: WireOperation<types.MachineRunInput, types.RawExecResult>;
  openTap: WireOperation<types.MachineOpenTapInput, ReadableStream<Uint8Array>>;
  start: WireOperation<types.MachineStartInput, types.RawProcess>;
  follow: WireOperation<types.AttachInput, types.RawProcess>;
  writeStdin: WireOperation<types.MachineWriteStdinInput, void>;
  isProcessRunning: WireOperation<types.MachineIsProcessRunningInput, boolean>;
  setProcessDetached: WireOperation<types.MachineSetProcessDetachedInput, void>;
  awaitSilence: WireOperation<types.MachineAwaitSilenceInput, void>;
  watchChanges: WireOperation<types.WatchInput, ReadableStream<Uint8Array>>;
  isListening: WireOperation<types.MachineIsListeningInput, boolean>;
  connect: WireOperation<types.MachineConnectInput, ReadableStream<Uint8Array>>;
  listen: WireOperation<types.MachineListenInput, number>;
  accept: WireOperation<types.MachineAcceptInput, ReadableStream<Uint8Array>>;
  unlisten: WireOperation<types.MachineUnlistenInput, void>;
  listRefusals: WireOperation<types.MachineListRefusalsInput, readonly types.Refusal[]>;
  isInUse: WireOperation<types.MachineIsInUseInput, boolean>;
  shutdown: WireOperation<types.MachineShutdownInput, void>;
}

export const operations: Operations = {
  readFile: {
    name: 'readFile',
    input: { check: checks.readFileInput, attachments: {} },
    output: { check: is.bytes, attachments: { '': 'bytes' } },
  },
  readStream: {
    name: 'readStream',
    input: { check: checks.readFileInput, attachments: {} },
    output: { check: is.stream, attachments: { '': 'stream' } },
  },
  readLines: {
    name: 'readLines',
    input: { check: checks.readLinesInput, attachments: {} },
    output: { check: checks.linePage, attachments: { head: 'bytes' } },
  },
  writeFile: {
    name: 'writeFile',
    input: { check: checks.writeFileInput, attachments: { content: 'stream' } },
    output: { check: is.nothing, attachments: {} },
  },
  stat: {
    name: 'stat',
    input: { check: checks.statInput, attachments: {} },
    output: { check: checks.fileStat, attachments: {} },
  },
  checkAccess: {
    name: 'checkAccess',
    input: { check: checks.checkAccessInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  listDirectory: {
    name: 'listDirectory',
    input: { check: checks.listDirectoryInput, attachments: {} },
    output: { check: is.array(checks.directoryEntry, 0), attachments: {} },
  },
  makeDirectory: {
    name: 'makeDirectory',
    input: { check: checks.makeDirectoryInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  makeTemporary: {
    name: 'makeTemporary',
    input: { check: checks.makeTemporaryInput, attachments: {} },
    output: { check: is.string, attachments: {} },
  },
  copy: {
    name: 'copy',
    input: { check: checks.copyInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  remove: {
    name: 'remove',
    input: { check: checks.removeInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  rename: {
    name: 'rename',
    input: { check: checks.renameInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  symlink: {
    name: 'symlink',
    input: { check: checks.symlinkInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  hardLink: {
    name: 'hardLink',
    input: { check: checks.hardLinkInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  readLink: {
    name: 'readLink',
    input: { check: checks.readLinkInput, attachments: {} },
    output: { check: is.string, attachments: {} },
  },
  realpath: {
    name: 'realpath',
    input: { check: checks.realpathInput, attachments: {} },
    output: { check: is.string, attachments: {} },
  },
  setAttributes: {
    name: 'setAttributes',
    input: { check: checks.setAttributesInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  openDescriptor: {
    name: 'openDescriptor',
    input: { check: checks.openFileInput, attachments: {} },
    output: { check: is.integer(0), attachments: {} },
  },
  readDescriptor: {
    name: 'readDescriptor',
    input: { check: checks.machineReadDescriptorInput, attachments: {} },
    output: { check: is.bytes, attachments: { '': 'bytes' } },
  },
  writeDescriptor: {
    name: 'writeDescriptor',
    input: { check: checks.machineWriteDescriptorInput, attachments: { content: 'bytes' } },
    output: { check: is.nothing, attachments: {} },
  },
  truncateDescriptor: {
    name: 'truncateDescriptor',
    input: { check: checks.machineTruncateDescriptorInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  statDescriptor: {
    name: 'statDescriptor',
    input: { check: checks.machineStatDescriptorInput, attachments: {} },
    output: { check: checks.fileStat, attachments: {} },
  },
  syncDescriptor: {
    name: 'syncDescriptor',
    input: { check: checks.machineSyncDescriptorInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  closeDescriptor: {
    name: 'closeDescriptor',
    input: { check: checks.machineCloseDescriptorInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  listProcesses: {
    name: 'listProcesses',
    input: { check: checks.listProcessesInput, attachments: {} },
    output: { check: is.array(checks.processSummary, 0), attachments: {} },
  },
  killProcess: {
    name: 'killProcess',
    input: { check: checks.killProcessInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  writeTerminal: {
    name: 'writeTerminal',
    input: { check: checks.writeTerminalInput, attachments: { content: 'stream' } },
    output: { check: checks.terminalOutput, attachments: {} },
  },
  readTerminal: {
    name: 'readTerminal',
    input: { check: checks.readTerminalInput, attachments: {} },
    output: { check: checks.terminalOutput, attachments: {} },
  },
  streamTerminal: {
    name: 'streamTerminal',
    input: { check: checks.streamTerminalInput, attachments: {} },
    output: { check: is.stream, attachments: { '': 'stream' } },
  },
  attachTerminal: {
    name: 'attachTerminal',
    input: { check: checks.attachTerminalInput, attachments: {} },
    output: { check: is.stream, attachments: { '': 'stream' } },
  },
  resizeTerminal: {
    name: 'resizeTerminal',
    input: { check: checks.resizeTerminalInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  snapshotTerminal: {
    name: 'snapshotTerminal',
    input: { check: checks.snapshotTerminalInput, attachments: {} },
    output: { check: checks.terminalSnapshot, attachments: {} },
  },
  listTerminals: {
    name: 'listTerminals',
    input: { check: checks.listTerminalsInput, attachments: {} },
    output: { check: is.array(checks.terminalSummary, 0), attachments: {} },
  },
  terminateTerminal: {
    name: 'terminateTerminal',
    input: { check: checks.terminateTerminalInput, attachments: {} },
    output: { check: checks.terminalOutput, attachments: {} },
  },
  openTerminal: {
    name: 'openTerminal',
    input: { check: checks.machineOpenTerminalInput, attachments: {} },
    output: { check: checks.terminalOutput, attachments: {} },
  },
  run: {
    name: 'run',
    input: { check: checks.machineRunInput, attachments: { stdin: 'stream' } },
    output: { check: checks.rawExecResult, attachments: { stdout: 'bytes', stderr: 'bytes' } },
  },
  openTap: {
    name: 'openTap',
    input: { check: checks.machineOpenTapInput, attachments: {} },
    output: { check: is.stream, attachments: { '': 'stream' } },
  },
  start: {
    name: 'start',
    input: { check: checks.machineStartInput, attachments: { stdin: 'stream' } },
    output: { check: checks.rawProcess, attachments: { stdout: 'stream', stderr: 'stream', exit: 'stream' } },
  },
  follow: {
    name: 'follow',
    input: { check: checks.attachInput, attachments: {} },
    output: { check: checks.rawProcess, attachments: { stdout: 'stream', stderr: 'stream', exit: 'stream' } },
  },
  writeStdin: {
    name: 'writeStdin',
    input: { check: checks.machineWriteStdinInput, attachments: { content: 'stream' } },
    output: { check: is.nothing, attachments: {} },
  },
  isProcessRunning: {
    name: 'isProcessRunning',
    input: { check: checks.machineIsProcessRunningInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  setProcessDetached: {
    name: 'setProcessDetached',
    input: { check: checks.machineSetProcessDetachedInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  awaitSilence: {
    name: 'awaitSilence',
    input: { check: checks.machineAwaitSilenceInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
    background: true,
  },
  watchChanges: {
    name: 'watchChanges',
    input: { check: checks.watchInput, attachments: {} },
    output: { check: is.stream, attachments: { '': 'stream' } },
  },
  isListening: {
    name: 'isListening',
    input: { check: checks.machineIsListeningInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  connect: {
    name: 'connect',
    input: { check: checks.machineConnectInput, attachments: { outgoing: 'stream' } },
    output: { check: is.stream, attachments: { '': 'stream' } },
  },
  listen: {
    name: 'listen',
    input: { check: checks.machineListenInput, attachments: {} },
    output: { check: is.integer(1, 65535), attachments: {} },
  },
  accept: {
    name: 'accept',
    input: { check: checks.machineAcceptInput, attachments: { outgoing: 'stream' } },
    output: { check: is.stream, attachments: { '': 'stream' } },
    background: true,
  },
  unlisten: {
    name: 'unlisten',
    input: { check: checks.machineUnlistenInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  listRefusals: {
    name: 'listRefusals',
    input: { check: checks.machineListRefusalsInput, attachments: {} },
    output: { check: is.array(checks.refusal, 0), attachments: {} },
  },
  isInUse: {
    name: 'isInUse',
    input: { check: checks.machineIsInUseInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  shutdown: {
    name: 'shutdown',
    input: { check: checks.machineShutdownInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
};

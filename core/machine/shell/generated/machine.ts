// Generated from spec/machine.ts by `npm run generate`. Do not edit.

import type { Fallible } from '../../../support/errors/result.ts';
import type { Machine } from '../../../support/generated/types.ts';
import type { Handlers } from '../../host/generated/dispatch.ts';

type Call = <Input extends { readonly signal?: AbortSignal | undefined }, Output>(
  handler: ((input: Input) => Promise<Output>) | undefined,
  input: Input,
) => Fallible<Output>;

export function shellMachine(handlers: Partial<Handlers>, call: Call): Machine {
  return {
    readFile: (input) => call(handlers.readFile, input),
    readStream: (input) => call(handlers.readStream, input),
    readLines: (input) => call(handlers.readLines, input),
    writeFile: (input) => call(handlers.writeFile, input),
    stat: (input) => call(handlers.stat, input),
    checkAccess: (input) => call(handlers.checkAccess, input),
    listDirectory: (input) => call(handlers.listDirectory, input),
    makeDirectory: (input) => call(handlers.makeDirectory, input),
    makeTemporary: (input = {}) => call(handlers.makeTemporary, input),
    copy: (input) => call(handlers.copy, input),
    remove: (input) => call(handlers.remove, input),
    rename: (input) => call(handlers.rename, input),
    symlink: (input) => call(handlers.symlink, input),
    hardLink: (input) => call(handlers.hardLink, input),
    readLink: (input) => call(handlers.readLink, input),
    realpath: (input) => call(handlers.realpath, input),
    setAttributes: (input) => call(handlers.setAttributes, input),
    openDescriptor: (input) => call(handlers.openDescriptor, input),
    readDescriptor: (input) => call(handlers.readDescriptor, input),
    writeDescriptor: (input) => call(handlers.writeDescriptor, input),
    truncateDescriptor: (input) => call(handlers.truncateDescriptor, input),
    statDescriptor: (input) => call(handlers.statDescriptor, input),
    syncDescriptor: (input) => call(handlers.syncDescriptor, input),
    closeDescriptor: (input) => call(handlers.closeDescriptor, input),
    listProcesses: (input = {}) => call(handlers.listProcesses, input),
    killProcess: (input) => call(handlers.killProcess, input),
    writeTerminal: (input) => call(handlers.writeTerminal, input),
    readTerminal: (input) => call(handlers.readTerminal, input),
    streamTerminal: (input) => call(handlers.streamTerminal, input),
    attachTerminal: (input) => call(handlers.attachTerminal, input),
    resizeTerminal: (input) => call(handlers.resizeTerminal, input),
    snapshotTerminal: (input) => call(handlers.snapshotTerminal, input),
    listTerminals: (input = {}) => call(handlers.listTerminals, input),
    terminateTerminal: (input) => call(handlers.terminateTerminal, input),
    openTerminal: (input) => call(handlers.openTerminal, input),
    run: (input) => call(handlers.run, input),
    openTap: (input) => call(handlers.openTap, input),
    start: (input) => call(handlers.start, input),
    follow: (input) => call(handlers.follow, input),
    writeStdin: (input) => call(handlers.writeStdin, input),
    isProcessRunning: (input) => call(handlers.isProcessRunning, input),
    setProcessDetached: (input) => call(handlers.setProcessDetached, input),
    awaitSilence: (input) => call(handlers.awaitSilence, input),
    watchChanges: (input) => call(handlers.watchChanges, input),
    isListening: (input) => call(handlers.isListening, input),
    connect: (input) => call(handlers.connect, input),
    listen: (input) => call(handlers.listen, input),
    accept: (input) => call(handlers.accept, input),
    unlisten: (input) => call(handlers.unlisten, input),
    listRefusals: (input = {}) => call(handlers.listRefusals, input),
    isInUse: (input = {}) => call(handlers.isInUse, input),
    shutdown: (input = {}) => call(handlers.shutdown, input),
  };
}

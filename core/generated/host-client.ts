// Generated from spec/machine.ts by `npm run generate`. Do not edit.

import type { Call } from '../host/client/calls.ts';
import { operations } from './host-operations.ts';
import type * as types from './types.ts';

export function hostMachine(call: Call): types.Machine {
  return {
    readFile: (input) => call(operations.readFile, input),
    readStream: (input) => call(operations.readStream, input),
    readLines: (input) => call(operations.readLines, input),
    writeFile: (input) => call(operations.writeFile, input),
    stat: (input) => call(operations.stat, input),
    checkAccess: (input) => call(operations.checkAccess, input),
    listDirectory: (input) => call(operations.listDirectory, input),
    makeDirectory: (input) => call(operations.makeDirectory, input),
    makeTemporary: (input = {}) => call(operations.makeTemporary, input),
    copy: (input) => call(operations.copy, input),
    remove: (input) => call(operations.remove, input),
    rename: (input) => call(operations.rename, input),
    symlink: (input) => call(operations.symlink, input),
    hardLink: (input) => call(operations.hardLink, input),
    readLink: (input) => call(operations.readLink, input),
    realpath: (input) => call(operations.realpath, input),
    setAttributes: (input) => call(operations.setAttributes, input),
    openDescriptor: (input) => call(operations.openDescriptor, input),
    readDescriptor: (input) => call(operations.readDescriptor, input),
    writeDescriptor: (input) => call(operations.writeDescriptor, input),
    truncateDescriptor: (input) => call(operations.truncateDescriptor, input),
    statDescriptor: (input) => call(operations.statDescriptor, input),
    syncDescriptor: (input) => call(operations.syncDescriptor, input),
    closeDescriptor: (input) => call(operations.closeDescriptor, input),
    listProcesses: (input = {}) => call(operations.listProcesses, input),
    killProcess: (input) => call(operations.killProcess, input),
    run: (input) => call(operations.run, input),
    start: (input) => call(operations.start, input),
    follow: (input) => call(operations.follow, input),
    writeStdin: (input) => call(operations.writeStdin, input),
    isProcessRunning: (input) => call(operations.isProcessRunning, input),
    setProcessDetached: (input) => call(operations.setProcessDetached, input),
    awaitSilence: (input) => call(operations.awaitSilence, input),
    watchChanges: (input) => call(operations.watchChanges, input),
    isListening: (input) => call(operations.isListening, input),
    connect: (input) => call(operations.connect, input),
    listen: (input) => call(operations.listen, input),
    accept: (input) => call(operations.accept, input),
    unlisten: (input) => call(operations.unlisten, input),
    shutdown: (input = {}) => call(operations.shutdown, input),
  };
}

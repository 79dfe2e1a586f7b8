// Generated from spec/supervisor.ts by `npm run generate`. Do not edit.

import type { Call } from '../../machine/host/client/calls.ts';
import { operations } from './operations.ts';
import type * as types from '../../support/generated/types.ts';

export function supervisorOver(call: Call): types.Supervisor {
  return {
    checkMachine: (input = {}) => call(operations.checkMachine, input),
    create: (input) => call(operations.create, input),
    find: (input) => call(operations.find, input),
    inspect: (input) => call(operations.inspect, input),
    list: (input = {}) => call(operations.list, input),
    clearLeftovers: (input) => call(operations.clearLeftovers, input),
    save: (input) => call(operations.save, input),
    usage: (input) => call(operations.usage, input),
    stop: (input) => call(operations.stop, input),
    destroy: (input) => call(operations.destroy, input),
    reachHost: (input) => call(operations.reachHost, input),
    rejoinHost: (input) => call(operations.rejoinHost, input),
    reachGateway: (input) => call(operations.reachGateway, input),
    noteUse: (input) => call(operations.noteUse, input),
    claimRemoval: (input) => call(operations.claimRemoval, input),
    isInUse: (input) => call(operations.isInUse, input),
    commitRemoval: (input) => call(operations.commitRemoval, input),
    releaseRemoval: (input) => call(operations.releaseRemoval, input),
    snapshot: (input) => call(operations.snapshot, input),
    fork: (input) => call(operations.fork, input),
    restore: (input) => call(operations.restore, input),
    startTemplate: (input) => call(operations.startTemplate, input),
    finishTemplate: (input) => call(operations.finishTemplate, input),
    listSnapshots: (input = {}) => call(operations.listSnapshots, input),
    removeSnapshot: (input) => call(operations.removeSnapshot, input),
    pruneSnapshots: (input) => call(operations.pruneSnapshots, input),
  };
}

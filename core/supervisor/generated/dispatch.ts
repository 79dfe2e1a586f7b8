// Generated from spec/supervisor.ts by `npm run generate`. Do not edit.

import { type Route, route } from '../../machine/host/program/route.ts';
import { operations } from './operations.ts';
import type * as types from '../../support/generated/types.ts';

export interface Handlers {
  checkMachine(input: types.SupervisorCheckMachineInput): Promise<types.MachineProblems>;
  create(input: types.SupervisorCreateInput): Promise<types.Located>;
  find(input: types.SupervisorFindInput): Promise<types.Located>;
  inspect(
    input: types.SupervisorInspectInput,
  ): Promise<{ readonly running: boolean; readonly record: types.SandboxRecord }>;
  list(input: types.SupervisorListInput): Promise<readonly types.SandboxSummary[]>;
  clearLeftovers(input: types.SupervisorClearLeftoversInput): Promise<readonly types.PruneEntry[]>;
  save(input: types.SupervisorSaveInput): Promise<types.SandboxRecord>;
  usage(input: types.SupervisorUsageInput): Promise<types.Usage>;
  stop(input: types.SupervisorUsageInput): Promise<void>;
  destroy(input: types.SupervisorUsageInput): Promise<void>;
  reachHost(input: types.SupervisorReachHostInput): Promise<types.Reached>;
  rejoinHost(input: types.SupervisorReachHostInput): Promise<boolean>;
  reachGateway(
    input: types.SupervisorReachGatewayInput,
  ): Promise<{ readonly joined: boolean; readonly lastWords: string }>;
  noteUse(input: types.SupervisorUsageInput): Promise<void>;
  claimRemoval(input: types.SupervisorClaimRemovalInput): Promise<number>;
  isInUse(input: types.SupervisorUsageInput): Promise<boolean>;
  commitRemoval(input: types.SupervisorClaimRemovalInput): Promise<boolean>;
  releaseRemoval(input: types.SupervisorClaimRemovalInput): Promise<void>;
  snapshot(input: types.SupervisorSnapshotInput): Promise<types.Snapshot>;
  fork(input: types.SupervisorForkInput): Promise<types.Located>;
  restore(input: types.SupervisorRestoreInput): Promise<types.Located>;
  startTemplate(input: types.SupervisorStartTemplateInput): Promise<types.TemplateStep>;
  finishTemplate(input: types.SupervisorFinishTemplateInput): Promise<types.TemplateStep>;
  listSnapshots(input: types.ProviderListSnapshotsInput): Promise<readonly types.Snapshot[]>;
  removeSnapshot(input: types.ProviderRemoveSnapshotInput): Promise<void>;
  pruneSnapshots(input: types.ProviderPruneSnapshotsInput): Promise<readonly types.Snapshot[]>;
}

export function routesTo(handlers: Handlers): Map<string, Route> {
  return new Map([
    ['checkMachine', route(operations.checkMachine, handlers.checkMachine)],
    ['create', route(operations.create, handlers.create)],
    ['find', route(operations.find, handlers.find)],
    ['inspect', route(operations.inspect, handlers.inspect)],
    ['list', route(operations.list, handlers.list)],
    ['clearLeftovers', route(operations.clearLeftovers, handlers.clearLeftovers)],
    ['save', route(operations.save, handlers.save)],
    ['usage', route(operations.usage, handlers.usage)],
    ['stop', route(operations.stop, handlers.stop)],
    ['destroy', route(operations.destroy, handlers.destroy)],
    ['reachHost', route(operations.reachHost, handlers.reachHost)],
    ['rejoinHost', route(operations.rejoinHost, handlers.rejoinHost)],
    ['reachGateway', route(operations.reachGateway, handlers.reachGateway)],
    ['noteUse', route(operations.noteUse, handlers.noteUse)],
    ['claimRemoval', route(operations.claimRemoval, handlers.claimRemoval)],
    ['isInUse', route(operations.isInUse, handlers.isInUse)],
    ['commitRemoval', route(operations.commitRemoval, handlers.commitRemoval)],
    ['releaseRemoval', route(operations.releaseRemoval, handlers.releaseRemoval)],
    ['snapshot', route(operations.snapshot, handlers.snapshot)],
    ['fork', route(operations.fork, handlers.fork)],
    ['restore', route(operations.restore, handlers.restore)],
    ['startTemplate', route(operations.startTemplate, handlers.startTemplate)],
    ['finishTemplate', route(operations.finishTemplate, handlers.finishTemplate)],
    ['listSnapshots', route(operations.listSnapshots, handlers.listSnapshots)],
    ['removeSnapshot', route(operations.removeSnapshot, handlers.removeSnapshot)],
    ['pruneSnapshots', route(operations.pruneSnapshots, handlers.pruneSnapshots)],
  ]);
}

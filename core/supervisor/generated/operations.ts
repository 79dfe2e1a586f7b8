// Generated from spec/supervisor.ts by `npm run generate`. Do not edit.

import type { WireOperation } from '../../machine/host/wire/payload.ts';
import * as is from '../../support/validation/is.ts';
import * as checks from '../../support/generated/checks.ts';
import type * as types from '../../support/generated/types.ts';

interface Operations {
  checkMachine: WireOperation<types.SupervisorCheckMachineInput, types.MachineProblems>;
  create: WireOperation<types.SupervisorCreateInput, types.Located>;
  find: WireOperation<types.SupervisorFindInput, types.Located>;
  inspect: WireOperation<
    types.SupervisorInspectInput,
    { readonly running: boolean; readonly record: types.SandboxRecord }
  >;
  list: WireOperation<types.SupervisorListInput, readonly types.SandboxSummary[]>;
  clearLeftovers: WireOperation<types.SupervisorClearLeftoversInput, readonly types.PruneEntry[]>;
  save: WireOperation<types.SupervisorSaveInput, types.SandboxRecord>;
  usage: WireOperation<types.SupervisorUsageInput, types.Usage>;
  stop: WireOperation<types.SupervisorUsageInput, void>;
  destroy: WireOperation<types.SupervisorUsageInput, void>;
  reachHost: WireOperation<types.SupervisorReachHostInput, types.Reached>;
  rejoinHost: WireOperation<types.SupervisorReachHostInput, boolean>;
  reachGateway: WireOperation<
    types.SupervisorReachGatewayInput,
    { readonly joined: boolean; readonly lastWords: string }
  >;
  noteUse: WireOperation<types.SupervisorUsageInput, void>;
  claimRemoval: WireOperation<types.SupervisorClaimRemovalInput, number>;
  isInUse: WireOperation<types.SupervisorUsageInput, boolean>;
  commitRemoval: WireOperation<types.SupervisorClaimRemovalInput, boolean>;
  releaseRemoval: WireOperation<types.SupervisorClaimRemovalInput, void>;
  snapshot: WireOperation<types.SupervisorSnapshotInput, types.Snapshot>;
  fork: WireOperation<types.SupervisorForkInput, types.Located>;
  restore: WireOperation<types.SupervisorRestoreInput, types.Located>;
  startTemplate: WireOperation<types.SupervisorStartTemplateInput, types.TemplateStep>;
  finishTemplate: WireOperation<types.SupervisorFinishTemplateInput, types.TemplateStep>;
  listSnapshots: WireOperation<types.ProviderListSnapshotsInput, readonly types.Snapshot[]>;
  removeSnapshot: WireOperation<types.ProviderRemoveSnapshotInput, void>;
  pruneSnapshots: WireOperation<types.ProviderPruneSnapshotsInput, readonly types.Snapshot[]>;
}

export const operations: Operations = {
  checkMachine: {
    name: 'checkMachine',
    input: { check: checks.supervisorCheckMachineInput, attachments: {} },
    output: { check: checks.machineProblems, attachments: {} },
  },
  create: {
    name: 'create',
    input: { check: checks.supervisorCreateInput, attachments: {} },
    output: { check: checks.located, attachments: {} },
  },
  find: {
    name: 'find',
    input: { check: checks.supervisorFindInput, attachments: {} },
    output: { check: checks.located, attachments: {} },
  },
  inspect: {
    name: 'inspect',
    input: { check: checks.supervisorInspectInput, attachments: {} },
    output: { check: is.object({ running: is.boolean, record: checks.sandboxRecord }), attachments: {} },
  },
  list: {
    name: 'list',
    input: { check: checks.supervisorListInput, attachments: {} },
    output: { check: is.array(checks.sandboxSummary, 0), attachments: {} },
  },
  clearLeftovers: {
    name: 'clearLeftovers',
    input: { check: checks.supervisorClearLeftoversInput, attachments: {} },
    output: { check: is.array(checks.pruneEntry, 0), attachments: {} },
  },
  save: {
    name: 'save',
    input: { check: checks.supervisorSaveInput, attachments: {} },
    output: { check: checks.sandboxRecord, attachments: {} },
  },
  usage: {
    name: 'usage',
    input: { check: checks.supervisorUsageInput, attachments: {} },
    output: { check: checks.usage, attachments: {} },
  },
  stop: {
    name: 'stop',
    input: { check: checks.supervisorUsageInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  destroy: {
    name: 'destroy',
    input: { check: checks.supervisorUsageInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  reachHost: {
    name: 'reachHost',
    input: { check: checks.supervisorReachHostInput, attachments: {} },
    output: { check: checks.reached, attachments: {} },
  },
  rejoinHost: {
    name: 'rejoinHost',
    input: { check: checks.supervisorReachHostInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  reachGateway: {
    name: 'reachGateway',
    input: { check: checks.supervisorReachGatewayInput, attachments: {} },
    output: { check: is.object({ joined: is.boolean, lastWords: is.string }), attachments: {} },
  },
  noteUse: {
    name: 'noteUse',
    input: { check: checks.supervisorUsageInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  claimRemoval: {
    name: 'claimRemoval',
    input: { check: checks.supervisorClaimRemovalInput, attachments: {} },
    output: { check: is.integer(0), attachments: {} },
  },
  isInUse: {
    name: 'isInUse',
    input: { check: checks.supervisorUsageInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  commitRemoval: {
    name: 'commitRemoval',
    input: { check: checks.supervisorClaimRemovalInput, attachments: {} },
    output: { check: is.boolean, attachments: {} },
  },
  releaseRemoval: {
    name: 'releaseRemoval',
    input: { check: checks.supervisorClaimRemovalInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  snapshot: {
    name: 'snapshot',
    input: { check: checks.supervisorSnapshotInput, attachments: {} },
    output: { check: checks.snapshot, attachments: {} },
  },
  fork: {
    name: 'fork',
    input: { check: checks.supervisorForkInput, attachments: {} },
    output: { check: checks.located, attachments: {} },
  },
  restore: {
    name: 'restore',
    input: { check: checks.supervisorRestoreInput, attachments: {} },
    output: { check: checks.located, attachments: {} },
  },
  startTemplate: {
    name: 'startTemplate',
    input: { check: checks.supervisorStartTemplateInput, attachments: {} },
    output: { check: checks.templateStep, attachments: {} },
  },
  finishTemplate: {
    name: 'finishTemplate',
    input: { check: checks.supervisorFinishTemplateInput, attachments: {} },
    output: { check: checks.templateStep, attachments: {} },
  },
  listSnapshots: {
    name: 'listSnapshots',
    input: { check: checks.providerListSnapshotsInput, attachments: {} },
    output: { check: is.array(checks.snapshot, 0), attachments: {} },
  },
  removeSnapshot: {
    name: 'removeSnapshot',
    input: { check: checks.providerRemoveSnapshotInput, attachments: {} },
    output: { check: is.nothing, attachments: {} },
  },
  pruneSnapshots: {
    name: 'pruneSnapshots',
    input: { check: checks.providerPruneSnapshotsInput, attachments: {} },
    output: { check: is.array(checks.snapshot, 0), attachments: {} },
  },
};

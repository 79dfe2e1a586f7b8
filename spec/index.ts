import type { TSchema } from 'typebox';
import { checkout, repositoryCheckout } from './checkout.ts';
import { CoderClaim, coderConstructors } from './coder.ts';
import { containerConstructors } from './container.ts';
import { CustomMachine, customConstructors } from './custom.ts';
import { SandboxEvent } from './events.ts';
import { gatewayMessages } from './gateway.ts';
import { kubernetesConstructors, PodRecord } from './kubernetes.ts';
import { machine } from './machine.ts';
import { WatchEvent } from './operations/file-values.ts';
import { sandboxFile } from './operations/open-files.ts';
import { tunnel } from './operations/ports.ts';
import { sandboxProcess } from './operations/processes.ts';
import { RunPlan, TrustRecord } from './plan.ts';
import { provider, providerConstructors, SandboxRecord } from './provider.ts';
import { remoteConstructors } from './remote.ts';
import { sandbox } from './sandbox.ts';
import { SavedRecord, savedPatches } from './saved.ts';
import type { Constructor, Handle } from './schema.ts';
import { SnapshotRecord } from './snapshots.ts';
import { sourceConstructors } from './sources.ts';
import { SupervisorSettings, supervisor } from './supervisor.ts';
import { toolExtraConstructors } from './tool-extras.ts';
import { type ToolSpec, toolConstructors, tools } from './tools.ts';
import { wireMessages } from './wire.ts';
import { SessionRecord, workspace, workspaceConstructors } from './workspace.ts';

export interface Spec {
  constructors: Record<string, Constructor>;
  /** What users hold. */
  handles: Handle[];
  /** What crosses the wire. */
  machine: Handle;
  /** What crosses a link to another machine. */
  supervisor: Handle;
  /** What a model calls. */
  tools: Record<string, ToolSpec>;
  /** What is published on the diagnostics channel: a union. */
  event: TSchema;
  /** What the command's flags and the project file say. */
  plan: TSchema;
  /** Formats on disk, which every later release must read. */
  stored: TSchema[];
  /** Other data that needs a type and a check. */
  internal: TSchema[];
}

export const spec: Spec = {
  constructors: {
    ...providerConstructors,
    ...coderConstructors,
    ...remoteConstructors,
    ...containerConstructors,
    ...kubernetesConstructors,
    ...customConstructors,
    ...workspaceConstructors,
    ...sourceConstructors,
    ...toolExtraConstructors,
    ...toolConstructors,
  },
  handles: [
    provider,
    sandbox,
    sandboxProcess,
    sandboxFile,
    tunnel,
    workspace,
    checkout,
    repositoryCheckout,
    savedPatches,
  ],
  machine,
  supervisor,
  tools,
  event: SandboxEvent,
  plan: RunPlan,
  stored: [SandboxRecord, SnapshotRecord, SessionRecord, CoderClaim, PodRecord, TrustRecord, SavedRecord],
  internal: [...wireMessages, ...gatewayMessages, SupervisorSettings, WatchEvent, CustomMachine],
};

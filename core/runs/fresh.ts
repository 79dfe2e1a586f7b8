import { basename } from 'node:path';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider, Sandbox, Template } from '../support/generated/types.ts';
import { type Access, createWithAccess } from './access.ts';
import { requireReach } from './agents/local-servers.ts';
import { accessFor, isOnPath, lackOfProgram, startsFromImage } from './agents/needs.ts';
import { type Blocked, whileWatching } from './blocked.ts';
import { withNewId } from './ids.ts';
import type { Plan } from './plan/settle.ts';
import { rememberPlan } from './remembered.ts';

/** Who is told what happens while a plan's sandbox is made. */
export interface SetupObserver {
  /** Set-up starts, since no earlier result fits. */
  readonly onSetup: () => void;
  readonly onSetupOutput: (chunk: Uint8Array) => void;
  readonly onBlocked: (blocked: Blocked) => void;
}

/** Set-up reaches the ranges that the program may, and none that it is denied. */
function withRanges(template: Template, { allowedCIDRs, deniedCIDRs }: Access): Template {
  const { network, identity } = template;
  if (!network || allowedCIDRs.length + deniedCIDRs.length === 0) return template;
  return {
    ...template,
    identity: identity && JSON.stringify([identity, allowedCIDRs, deniedCIDRs]),
    network: {
      ...network,
      allowedCIDRs: [...(network.allowedCIDRs ?? []), ...allowedCIDRs],
      deniedCIDRs: [...(network.deniedCIDRs ?? []), ...deniedCIDRs],
    },
  };
}

const observed = (
  template: Template,
  { onSetup, onBlocked }: SetupObserver,
  check: ((sandbox: Sandbox) => Promise<void>) | undefined,
): Template => ({
  ...template,
  async prepare(context) {
    await check?.(context.sandbox);
    onSetup();
    const report = (blocked: Blocked): void => onBlocked({ ...blocked, sandboxId: undefined });
    return whileWatching(context.sandbox, report, () => template.prepare(context));
  },
});

/** Creates a sandbox as a plan says, from the result of its set-up, and stores the plan with it. If that fails, nothing is left. */
export const createForPlan = (
  provider: Provider,
  plan: Plan,
  input: { readonly id: string | undefined; readonly signal: AbortSignal; readonly program?: string | undefined },
  observer: SetupObserver,
): Fallible<Sandbox> =>
  attempt(async () => {
    const { workspace, agent, env } = plan;
    const access = agent ? accessFor(agent, plan.access, provider.knownCapabilities) : plan.access;
    if (agent) requireReach(provider, agent);
    let lack: SandboxError | undefined;
    const requireProgram = async (sandbox: Sandbox): Promise<void> => {
      if (agent && isOnPath(agent)) lack = await lackOfProgram(sandbox, agent, agent.preset.program);
      if (lack) throw lack;
    };
    const prepared = plan.hasSetup
      ? await unwrap(workspace.template({ onOutput: observer.onSetupOutput, signal: input.signal }))
      : undefined;
    // It is asked before set-up too, which can take minutes. But in a container or a pod, set-up can install it.
    const beforeSetup = startsFromImage(provider.name) ? undefined : requireProgram;
    const template = prepared && observed(withRanges(prepared, access), observer, beforeSetup);
    const create = (id: string): Fallible<Sandbox> =>
      createWithAccess(provider, { id, signal: input.signal, env, template, limits: plan.limits }, access);
    const sandbox = await unwrap(withNewId(input.id, create).mapErr((error) => lack ?? error));
    const program = agent?.preset.program ?? input.program;
    await unwrap(
      attempt(() => requireProgram(sandbox))
        .andThen(() => rememberPlan(sandbox, { ...plan, program: program && basename(program) }))
        .orTee(() => sandbox.destroy()),
    );
    return sandbox;
  });

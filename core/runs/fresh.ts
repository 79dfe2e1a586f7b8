import { basename } from 'node:path';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Provider, Sandbox, Template } from '../support/generated/types.ts';
import { type Access, createWithAccess } from './access.ts';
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

const observed = (template: Template, { onSetup, onBlocked }: SetupObserver): Template => ({
  ...template,
  prepare(context) {
    onSetup();
    return whileWatching(context.sandbox, onBlocked, () => template.prepare(context));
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
    const { workspace, access, env } = plan;
    const prepared = plan.hasSetup
      ? await unwrap(workspace.template({ onOutput: observer.onSetupOutput, signal: input.signal }))
      : undefined;
    const template = prepared && observed(withRanges(prepared, access), observer);
    const create = (id: string): Fallible<Sandbox> =>
      createWithAccess(provider, { id, signal: input.signal, env, template }, access);
    const sandbox = await unwrap(withNewId(input.id, create));
    const program = input.program && basename(input.program);
    await unwrap(rememberPlan(sandbox, { ...plan, program }).orTee(() => sandbox.destroy()));
    return sandbox;
  });

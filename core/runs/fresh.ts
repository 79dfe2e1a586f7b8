import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Provider, Sandbox, Template } from '../support/generated/types.ts';
import { type Access, createWithAccess } from './access.ts';
import { type Blocked, whileWatching } from './blocked.ts';
import type { Plan } from './plan/settle.ts';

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

/** Creates a sandbox as a plan says, from the result of its set-up. If that fails, nothing is left. */
export const createForPlan = (
  provider: Provider,
  plan: Plan,
  input: { readonly id: string | undefined; readonly signal: AbortSignal },
  observer: SetupObserver,
): Fallible<Sandbox> =>
  attempt(async () => {
    const { workspace, access, env } = plan;
    const prepared = plan.hasSetup
      ? await unwrap(workspace.template({ onOutput: observer.onSetupOutput, signal: input.signal }))
      : undefined;
    const template = prepared && observed(withRanges(prepared, access), observer);
    return unwrap(createWithAccess(provider, { ...input, env, template }, access));
  });

import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { KnownCapabilities, Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import type { Access } from '../access.ts';
import script from './find-program.sh.ts';
import type { Agent } from './settle.ts';

/** Adds the agent's hosts where there is a policy to add them to. */
export function accessFor(agent: Agent, access: Access, known: KnownCapabilities): Access {
  if (known.brokering === false && agent.brokered.length > 0) {
    const handOver = agent.brokered.map((name) => `--env ${name}`).join(' ');
    throw new SandboxError(
      'Unsupported',
      `${agent.label} keeps your key out of the sandbox, and that needs a jail: use \`native\`, or add --isolate for another machine. To let the agent and all that it runs read the key, add ${handOver}. Nothing was run.`,
    );
  }
  if (known.networkPolicy === false) return access;
  return { ...access, allowedHosts: [...access.allowedHosts, ...agent.hosts], allowedServers: agent.servers };
}

export const startsFromImage = (provider: string): boolean => provider === 'container' || provider === 'kubernetes';

/** A path may lead into the checkout, so only a name can be looked for before there is one. */
export const isOnPath = ({ preset }: Agent): boolean => !preset.program.includes('/');

/** Gives the error for a program that the sandbox lacks. It is asked, since its machine and its walls decide. */
export async function lackOfProgram(
  sandbox: Sandbox,
  agent: Agent,
  program: string,
): Promise<SandboxError | undefined> {
  const { exitCode } = await unwrap(sandbox.exec(own({ argv: ['/bin/sh', '-c', script, 'sandbay', program] })));
  if (exitCode === 0) return undefined;
  const { preset, label } = agent;
  const how = preset.install ? `, as with \`${preset.install}\`` : '';
  const walls = sandbox.capabilities.isolation ? ' If it is there already, add --readable with its folder.' : '';
  // A pod's user cannot write to its image, and what root adds to that goes with the pod.
  const orSetUp = sandbox.provider === 'kubernetes' ? `. Install it there${how}` : `, or have set-up install it${how}`;
  const install = startsFromImage(sandbox.provider)
    ? `Use an image that has it${orSetUp}.`
    : `Install it on the machine where the sandbox is${how}.${walls}`;
  const remedy = isOnPath(agent)
    ? `which is not on the sandbox's PATH. ${install}`
    : 'which the sandbox lacks. Commit it, or have set-up install it.';
  return new SandboxError('NotFound', `${label} runs ${JSON.stringify(preset.program)}, ${remedy}`);
}

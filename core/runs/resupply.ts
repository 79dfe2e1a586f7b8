import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { lendSecrets } from './access.ts';
import { variableOf } from './plan/entries.ts';
import type { ProgramPlan } from './plan/settle.ts';
import { readSecretUse } from './plan/values.ts';
import { type Retaken, retake } from './remembered.ts';
import { placeholders, type Secret } from './secrets.ts';

export interface Supplied {
  /** The variables for a program. */
  readonly env: Record<string, string>;
  readonly subfolder: string;
  /** What the sandbox still lacks, and how to pass it. */
  readonly notices: readonly string[];
}

function lacks(sandbox: Sandbox, env: object, secrets: readonly Secret[], { unset, unproven }: Retaken): string[] {
  const names = new Set(sandbox.missingEnv.filter((name) => !Object.hasOwn(env, name)));
  const hosts = new Set(sandbox.missingSecrets.filter((host) => !secrets.some((secret) => secret.host === host)));
  const notices: string[] = [];
  if (unproven) {
    notices.push(
      `The plan of sandbox ${sandbox.id} was stored on another machine, or has been changed, so it is not used. Give --env and --secret again.`,
    );
  }
  // A sandbox that has not stopped still holds the values.
  for (const entry of unset.filter((one) => names.has(variableOf(one)))) {
    const name = variableOf(entry);
    const other = entry.key === 'env' ? `, or pass --env ${name}=value` : '';
    notices.push(`The sandbox takes your ${name} for ${entry.label}, and you have no usable one. Export it${other}.`);
    if (entry.key === 'secrets') hosts.delete(readSecretUse(entry).host);
  }
  for (const entry of unset) names.delete(variableOf(entry));
  // Advising only --env would lead a key into the sandbox.
  const how = `${hosts.size > 0 ? '--secret if it was one, or else with ' : ''}--env NAME=value`;
  if (names.size > 0) notices.push(`The sandbox lost ${[...names].join(', ')} when it stopped. Pass each with ${how}.`);
  if (hosts.size > 0)
    notices.push(`The sandbox lost its secrets for ${[...hosts].join(', ')}. Pass each with --secret NAME@HOST.`);
  return notices;
}

/** Gives a kept sandbox the secrets that are given now, and those that it remembers. */
export const resupply = (sandbox: Sandbox, given: ProgramPlan): Fallible<Supplied> =>
  attempt(async () => {
    const retaken = await retake(sandbox, given.entries);
    const secrets = [...retaken.secrets, ...given.access.secrets];
    await unwrap(lendSecrets(sandbox, secrets));
    const env = { ...retaken.env, ...given.env, ...placeholders(secrets) };
    return { env, subfolder: retaken.subfolder, notices: lacks(sandbox, env, secrets, retaken) };
  });

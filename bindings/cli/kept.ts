import { lendSecrets, type ProgramPlan, placeholders, type Sandbox, unwrap } from '../../core/command-kit.ts';
import { blame } from './plan.ts';
import { tell } from './terminal.ts';

/** Gives a kept sandbox its secrets, tells what it still lacks, and gives the variables for the program. */
export async function resupply(sandbox: Sandbox, plan: ProgramPlan): Promise<Record<string, string>> {
  const { secrets } = plan.access;
  await unwrap(lendSecrets(sandbox, secrets).mapErr((error) => blame(error, plan)));
  const env = { ...plan.env, ...placeholders(secrets) };
  const names = sandbox.missingEnv.filter((name) => !Object.hasOwn(env, name));
  const hosts = sandbox.missingSecrets.filter((host) => !secrets.some((secret) => secret.host === host));
  // Advising only --env would lead a key into the sandbox.
  const how = sandbox.missingSecrets.length > 0 ? '--secret if it was one, or else with --env' : '--env';
  if (names.length > 0) tell(`The sandbox lost ${names.join(', ')} when it stopped. Pass each with ${how}.`);
  if (hosts.length > 0)
    tell(`The sandbox lost its secrets for ${hosts.join(', ')}. Pass each with --secret NAME@HOST.`);
  return env;
}

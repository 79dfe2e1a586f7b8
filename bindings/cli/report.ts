import type { SandboxError } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { suggest } from './providers.ts';
import { printJson, tell } from './terminal.ts';

const patchNotSaved = 123;
export const failed = 125;

export const keptNotice = (args: Arguments, id: string, needsForce = false): string =>
  `Sandbox ${id} is kept. Get its patch with ${suggest(args, 'diff', id)}, and remove it with ${suggest(args, 'rm', id, ...(needsForce ? ['--force'] : []))}.`;

/** Tells of a failure, and gives its exit code. */
export async function report({ code, message, details }: SandboxError, args: Arguments | undefined): Promise<number> {
  const { kept } = details;
  tell(message);
  if (args && kept !== undefined) tell(keptNotice(args, String(kept)));
  if (args?.has('json')) await printJson({ error: { code, message, kept } });
  return kept === undefined ? failed : patchNotSaved;
}

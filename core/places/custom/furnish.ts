import { accountVariables, rowsOf } from '../../machine/shell/account.ts';
import { newToken } from '../../machine/shell/channel/records.ts';
import { fitsSocket } from '../../machine/shell/runtime.ts';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import type { Machine } from '../../support/generated/types.ts';
import look from './furnish.sh.ts';
import remove from './remove-tmp.sh.ts';

/**
 * The variables that commands start from on a machine that keeps no record. With a `token`, the sandbox gets a
 * `TMPDIR` of its own. A machine that runs no programs, or has no /tmp to write to, keeps what it has.
 */
export async function furnish(machine: Machine, token = '', signal?: AbortSignal): Promise<Record<string, string>> {
  const cue = newToken();
  const ran = await machine.run({ argv: ['sh', '-c', look, 'sandbay', cue, token], signal });
  checkAborted(signal);
  if (ran.isErr()) return {};
  const rows = rowsOf(Buffer.from(ran.value.stdout).toString(), cue);
  const env = Object.fromEntries(['USER', 'LOGNAME', 'LANG', 'TMPDIR'].map((name) => [name, rows(name)[0]]));
  const TMPDIR = rows('own')[0] ?? (fitsSocket(env.TMPDIR ?? '') ? undefined : '/tmp');
  return { ...accountVariables(rows, env), ...(TMPDIR && { TMPDIR }) };
}

/** The machine goes next, whether or not this works. */
export async function removeTmp(machine: Machine, token: string): Promise<void> {
  await machine.run({ argv: ['sh', '-c', remove, 'sandbay', token] });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { send } from '../../machine/host/processes/tree.ts';
import { withVariables } from '../../machine/shell/quote.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { isWithinAny, realPathOf, trustedPath } from '../confine/paths.ts';
import { systemDirectories } from '../confine/system.ts';
import copyInParallel from './copy-in-parallel.sh.ts';

const lacking = (program: string, from: string): SandboxError =>
  new SandboxError('Unavailable', `Snapshots, forks and templates need ${program}. Install ${from}.`);

/** A program of the system's own, which no sandbox can have replaced. */
function systemProgram(name: string, from: string): string {
  const found = ['/usr/bin', '/bin', ...trustedPath([])]
    .flatMap((directory) => realPathOf(directory) ?? [])
    .find((directory) => isWithinAny(directory, systemDirectories) && existsSync(join(directory, name)));
  if (found) return join(found, name);
  throw lacking(`\`${name}\``, from);
}

export const flockProgram = (): string => systemProgram('flock', 'util-linux');

const cpProgram = (): string => systemProgram('cp', 'GNU coreutils');
const cpOptions = ['-a', '--no-preserve=ownership', '--reflink=auto'];

export const copyCommand = (): string[] => [cpProgram(), ...cpOptions];

/** Copies the paths that follow it to /to, as `cp --parents` would. */
export function parallelCopyCommand(): string[] {
  const cp = cpProgram();
  const variables = { cp, options: cpOptions.join(' '), PATH: `${dirname(cp)}:/usr/bin:/bin` };
  return [systemProgram('sh', 'a POSIX shell'), '-c', withVariables(variables, copyInParallel), 'sandbay-copy'];
}

/** Throws where copies cannot be made, as with BusyBox, whose `cp` lacks these options. */
export async function requireCopyTools(): Promise<void> {
  flockProgram();
  if (!(await runProgram([...copyCommand(), '--version'], undefined)).succeeded)
    throw lacking('GNU `cp`', 'GNU coreutils');
}

interface RunOptions {
  /** Its descriptor 3. */
  readonly descriptor?: number;
  /** It gets no terminal, and an abort ends its children too. Ctrl-C misses it, so it must die with its parent. */
  readonly ownSession?: boolean;
}

/** Returns only once the program has ended, even when aborted. */
export async function runProgram(
  [program = '', ...args]: readonly string[],
  signal: AbortSignal | undefined,
  { descriptor, ownSession = false }: RunOptions = {},
): Promise<{ succeeded: boolean; complaint: string }> {
  checkAborted(signal);
  const child = spawn(program, args, {
    env: { LC_ALL: 'C' },
    cwd: '/',
    detached: ownSession,
    stdio: ['ignore', 'ignore', 'pipe', descriptor ?? 'ignore'],
  });
  function kill(): void {
    const { pid, exitCode, signalCode } = child;
    if (pid !== undefined && exitCode === null && signalCode === null) send(ownSession ? -pid : pid, 'SIGKILL');
  }
  signal?.addEventListener('abort', kill);
  try {
    const [[code], printed] = await Promise.all([once(child, 'close'), child.stderr ? text(child.stderr) : '']);
    checkAborted(signal);
    return { succeeded: code === 0, complaint: printed.trim().slice(0, 2000) };
  } finally {
    signal?.removeEventListener('abort', kill);
  }
}

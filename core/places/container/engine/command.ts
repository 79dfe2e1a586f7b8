import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { errnoOf } from '../../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { escapeMessage } from '../../../support/escape-controls.ts';
import type { EngineAddress } from '../../../support/generated/types.ts';

const flags = { docker: ['--context', '--host'], podman: ['--connection', '--url'] } as const;

/** The command that reaches this engine, whichever is the user's default by now. */
export function engineArgv({ name, context, host }: EngineAddress): [string, ...string[]] {
  const [byContext, byHost] = flags[name];
  if (context !== undefined) return [name, `${byContext}=${context}`];
  if (host !== undefined) return [name, `${byHost}=${host}`];
  // This machine's Podman has no address, and these would lead its command to another.
  const isLedAway = name === 'podman' && (process.env.CONTAINER_HOST || process.env.CONTAINER_CONNECTION);
  return isLedAway ? [name, '--remote=false'] : [name];
}

export interface Outcome {
  readonly succeeded: boolean;
  readonly stdout: string;
  /** The end of its stderr, without control codes. */
  readonly complaint: string;
}

interface Asking {
  /** Ends the command. */
  readonly signal?: AbortSignal | undefined;
  /** Hears all that it prints. */
  readonly onOutput?: (text: string) => void;
}

const outputLimit = 256 * 1024 * 1024;

const startRemedies = {
  docker: 'Start Docker, and check it with `docker info`.',
  podman: 'Check it with `podman info`. On a Mac, run `podman machine start`.',
};

export const notInstalled = (name: string): SandboxError =>
  new SandboxError('Unavailable', `There is no ${name} command on PATH. Install Docker or Podman.`, {
    retryable: false,
  });

function unreachable({ name }: EngineAddress, complaint: string): SandboxError | undefined {
  if (/permission denied.*(docker|podman).*(sock|API)/is.test(complaint)) {
    const message = `You may not use \`${name}\`: ${complaint}\nGive your account access to its socket, or use a rootless engine.`;
    return new SandboxError('PermissionDenied', message);
  }
  return /(cannot|unable to|failed to) connect to (the )?(docker|podman)|error during connect/i.test(complaint)
    ? new SandboxError('Unavailable', `\`${name}\` does not answer: ${complaint}\n${startRemedies[name]}`)
    : undefined;
}

/** Runs the engine's command to its end. It throws if the engine is missing or does not answer. */
export async function attemptOn(engine: EngineAddress, args: readonly string[], asking: Asking = {}): Promise<Outcome> {
  const { signal, onOutput } = asking;
  checkAborted(signal);
  const [program, ...first] = engineArgv(engine);
  // In a session of its own, so that Ctrl-C at the caller's terminal cuts no step in half.
  const child = spawn(program, [...first, ...args], { detached: true, stdio: ['ignore', 'pipe', 'pipe'], signal });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (stdout.length > outputLimit) child.kill('SIGKILL');
    else stdout += text;
    onOutput?.(text);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-2000);
    onOutput?.(text);
  });
  const [code] = await once(child, 'close').catch((error) => {
    checkAborted(signal);
    throw errnoOf(error) === 'ENOENT' ? notInstalled(`\`${program}\``) : error;
  });
  const complaint = escapeMessage(stderr.trim());
  const down = code === 0 ? undefined : unreachable(engine, complaint);
  if (down) throw down;
  return { succeeded: code === 0, stdout, complaint };
}

export const refusal = ({ name }: EngineAddress, action: string, { complaint }: Outcome): SandboxError =>
  new SandboxError('Failed', `\`${name}\` cannot ${action}: ${complaint || 'it ended without a word'}`);

/** Gives what the command printed. `action` completes "cannot …". */
export async function ask(
  engine: EngineAddress,
  action: string,
  args: readonly string[],
  signal?: AbortSignal,
): Promise<string> {
  const outcome = await attemptOn(engine, args, { signal });
  if (outcome.succeeded) return outcome.stdout.trim();
  throw refusal(engine, action, outcome);
}

export const saysMissing = ({ complaint }: Outcome): boolean =>
  /no such (container|image|object)|image not known|unable to find image|no container with/i.test(complaint);

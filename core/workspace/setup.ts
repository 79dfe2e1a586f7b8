import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { limits } from '../../spec/limits.ts';
import { blockedSince } from '../support/blocked-since.ts';
import { type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { WorkspaceOptions } from '../support/generated/types.ts';
import type { Session } from './layout.ts';
import type { Planned } from './plan.ts';
import heartbeatScript from './scripts/heartbeat.sh.ts';
import { type Ended, execShown, hider, keptCharacters, type OnOutput, type Variables } from './setup-output.ts';
import { runStep, setupMarker } from './step.ts';

export interface SetupCommand {
  readonly command: string;
  /** The repository that it runs in, or `.` for the session's directory. */
  readonly key: string;
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

/** How commands run for a template. */
export interface Preparing {
  readonly onOutput: OnOutput | undefined;
  /** Variables beneath the commands' own. Their values are no secret. */
  readonly env: Readonly<Record<string, string>>;
}

/** Each repository's commands, and then the workspace's. */
export const setupCommands = (
  planned: readonly Planned[],
  options: WorkspaceOptions,
  defaultMs: number = 10 * 60_000,
): SetupCommand[] =>
  [...planned, { key: '.', setup: options.setup, setupEnv: {} }].flatMap(({ key, setup = [], setupEnv }) =>
    [setup].flat().map((command) => ({
      command,
      key,
      env: { ...options.setupEnv, ...setupEnv },
      timeoutMs: options.setupTimeoutMs ?? defaultMs,
    })),
  );

function setupFailed(
  sessionId: string | undefined,
  failed: SetupCommand,
  result: Ended,
  variables: Variables,
  blocked: readonly string[],
): SandboxError {
  const { exitCode, outcome } = result;
  const hide = hider(variables);
  const command = hide(failed.command);
  const output = [result.stdout, result.stderr].map((text) => hide(text).slice(-keptCharacters)).join('');
  const repository = failed.key === '.' ? undefined : failed.key;
  const how =
    outcome === 'timedOut' ? `took more than ${failed.timeoutMs} ms (\`setupTimeoutMs\`)` : `exited with ${exitCode}`;
  const hosts = blocked.slice(0, 10).map((host) => JSON.stringify(hide(host)));
  const message = [
    sessionId === undefined ? '' : `Session ${JSON.stringify(sessionId)} was not opened: `,
    `the set-up command \`${command}\`${repository ? ` of ${JSON.stringify(repository)}` : ''} ${how}.`,
    result.outOfMemory ? ' A process was killed at the sandbox’s memory limit.' : '',
    hosts.length > 0 ? ` The network policy blocked ${hosts.join(', ')}.` : '',
    `\n${output.slice(-2000)}`,
  ].join('');
  return new SandboxError('SetupFailed', message.trimEnd(), {
    details: { sessionId, repository, command, exitCode, output },
  });
}

const beat = (session: Session): Fallible<string> =>
  runStep(session, { name: 'checkout', script: heartbeatScript, args: [randomUUID()] });

/** Does `work` in a session that this caller has claimed, and shows other callers meanwhile that it is attended. */
export async function attending(session: Session, work: () => Promise<void>): Promise<void> {
  let beating: PromiseLike<unknown> | undefined;
  const timer = setInterval(() => {
    beating ??= beat(session).then(() => {
      beating = undefined;
    });
  }, limits.abandonedSetupMs / 8);
  try {
    await work();
  } finally {
    clearInterval(timer);
    await beating;
  }
}

export async function runCommands(
  session: Session,
  commands: readonly SetupCommand[],
  signal: AbortSignal | undefined,
  preparing?: Preparing,
): Promise<void> {
  const { sandbox } = session;
  const variables = commands.flatMap(({ env }) => Object.entries(env));
  const began = new Date().toISOString();
  for (const [index, step] of commands.entries()) {
    // Another caller may have taken the session over.
    if (index > 0) await unwrap(beat(session));
    const { command, timeoutMs } = step;
    const env = { ...preparing?.env, ...step.env, [setupMarker + session.instance]: '1' };
    const input = { command, cwd: posix.join(session.directory, step.key), env, timeoutMs, signal };
    const result = await (preparing?.onOutput
      ? execShown(sandbox, input, variables, preparing.onOutput)
      : unwrap(sandbox.exec(input)));
    if (result.exitCode === 0) continue;
    const sessionId = preparing ? undefined : session.sessionId;
    throw setupFailed(sessionId, step, result, variables, await blockedSince(sandbox, began));
  }
}

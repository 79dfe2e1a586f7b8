import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { limits } from '../../spec/limits.ts';
import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { ExecResult, WorkspaceOptions } from '../generated/types.ts';
import type { Session } from './layout.ts';
import type { Planned } from './plan.ts';
import { setupMarker } from './scripts/lifetime.ts';
import * as scripts from './scripts/open.ts';
import { runStep } from './step.ts';

export interface SetupCommand {
  readonly command: string;
  /** The repository that it runs in, or `.` for the session's directory. */
  readonly key: string;
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

const keptCharacters = 8192;

/** Each repository's commands, and then the workspace's. */
export const setupCommands = (planned: readonly Planned[], options: WorkspaceOptions): SetupCommand[] =>
  [...planned, { key: '.', setup: options.setup, setupEnv: {} }].flatMap(({ key, setup = [], setupEnv }) =>
    [setup].flat().map((command) => ({
      command,
      key,
      env: { ...options.setupEnv, ...setupEnv },
      timeoutMs: options.setupTimeoutMs ?? 10 * 60_000,
    })),
  );

/** Puts each variable's name in place of its value. One as short as `1` counts only as a word of its own. */
function hider(commands: readonly SetupCommand[]): (text: string) => string {
  const variables = commands.flatMap(({ env }) => Object.entries(env));
  const names = new Map(variables.map(([name, value]) => [value.trim(), name]));
  const patterns = [...names.keys()]
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .map((value) => {
      const literal = value.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return value.length < 4 ? `(?<!\\w)${literal}(?!\\w)` : literal;
    });
  if (patterns.length === 0) return (text) => text;
  return (text) => text.replaceAll(new RegExp(patterns.join('|'), 'g'), (value) => `[${names.get(value)}]`);
}

function setupFailed(
  { sessionId }: Session,
  failed: SetupCommand,
  result: ExecResult,
  hide: (text: string) => string,
): SandboxError {
  const { exitCode, outcome } = result;
  const command = hide(failed.command);
  const output = [result.stdout, result.stderr].map((text) => hide(text).slice(-keptCharacters)).join('');
  const repository = failed.key === '.' ? undefined : failed.key;
  const how =
    outcome === 'timedOut' ? `took more than ${failed.timeoutMs} ms (\`setupTimeoutMs\`)` : `exited with ${exitCode}`;
  const message = `Session ${JSON.stringify(sessionId)} was not opened: the set-up command \`${command}\`${repository ? ` of ${JSON.stringify(repository)}` : ''} ${how}.\n${output.slice(-2000)}`;
  return new SandboxError('SetupFailed', message.trimEnd(), {
    details: { sessionId, repository, command, exitCode, output },
  });
}

/** Furnishes a session that this caller has claimed, runs its set-up, and records it. */
export const runSetup = (
  session: Session,
  furnish: readonly (() => Fallible<unknown>)[],
  commands: readonly SetupCommand[],
  signal: AbortSignal | undefined,
): Fallible<void> =>
  attempt(async () => {
    const beat = (): Fallible<string> =>
      runStep(session, { name: 'checkout', script: scripts.heartbeat, args: [randomUUID()] });
    let beating: PromiseLike<unknown> | undefined;
    const timer = setInterval(() => {
      beating ??= beat().then(() => {
        beating = undefined;
      });
    }, limits.abandonedSetupMs / 8);
    try {
      for (const add of furnish) await unwrap(add());
      for (const [index, step] of commands.entries()) {
        // Another caller may have taken the session over.
        if (index > 0) await unwrap(beat());
        const { command, timeoutMs } = step;
        const env = { ...step.env, [setupMarker + session.instance]: '1' };
        const cwd = posix.join(session.directory, step.key);
        const result = await unwrap(session.sandbox.exec({ command, cwd, env, timeoutMs, signal }));
        if (result.exitCode !== 0) throw setupFailed(session, step, result, hider(commands));
      }
    } finally {
      clearInterval(timer);
      await beating;
    }
    await unwrap(runStep(session, { name: 'checkout', script: scripts.commit, signal }));
  });

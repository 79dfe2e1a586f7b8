import { constants } from 'node:os';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { SpawnInput } from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import { Taps } from '../../tap.ts';
import { unattendedEnv } from '../../unattended.ts';
import type { Handlers } from '../generated/dispatch.ts';
import { collect } from '../processes/collect.ts';
import type { Command } from '../processes/command.ts';
import type { Commands } from '../processes/commands.ts';
import type { DetachedJobs } from '../processes/detached.ts';
import { displayOf, Job } from '../processes/jobs.ts';
import type { Launch } from '../processes/launch.ts';
import type { Once } from '../processes/once.ts';
import { shellArgv } from '../processes/shell.ts';
import type { Session } from '../program/session.ts';
import type { Terminals } from '../terminals/terminals.ts';

/** What the sessions of one sandbox share. */
export interface Shared {
  readonly root: string;
  readonly env: ReadonlyMap<string, string>;
  readonly commands: Commands;
  readonly jobs: DetachedJobs;
  readonly once: Once;
  readonly terminals: Terminals;
}

function environment(
  host: Shared,
  session: Session,
  { env, inheritEnv = true, unsetEnv = [] }: SpawnInput,
  terminal: boolean,
): Record<string, string> {
  const standIns = terminal ? {} : unattendedEnv([...host.env.keys(), ...Object.keys(env ?? {})]);
  const inherited = inheritEnv ? [...Object.entries({ ...session.baseEnv, ...standIns }), ...host.env] : [];
  return { ...Object.fromEntries(inherited.filter(([name]) => !unsetEnv.includes(name))), ...env };
}

export function launchOf(host: Shared, session: Session, input: SpawnInput, stdin: boolean | 'terminal'): Launch {
  const cwd = input.cwd === undefined ? host.root : under(host.root, input.cwd);
  const env = environment(host, session, input, stdin === 'terminal');
  const argv = input.argv ?? shellArgv(input.command ?? '', session.baseEnv.PATH);
  if (argv[0] === '') throw new SandboxError('InvalidInput', '`argv.0` must be a program, but got "".');
  return { argv, cwd, env, stdin: stdin !== false };
}

export function processHandlers(host: Shared, session: Session) {
  /** The jobs that this caller started and that still run. */
  const started = new Map<string, Job>();
  const taps = new Taps();

  const begin = (input: SpawnInput, stdin: boolean, id?: string): Promise<Command> =>
    host.commands.start(launchOf(host, session, input, stdin), input.timeoutMs, id);

  return {
    openTap: async ({ id }) => taps.open(id),

    run: (input) =>
      taps.around(input.tap, async (tap) => {
        const { stdin, signal } = input;
        const command = await begin(input, stdin !== undefined);
        const collected = collect(command, input.maxOutputBytes, tap);
        if (stdin !== undefined) void command.feed(stdin);
        if (signal?.aborted) command.abandon();
        signal?.addEventListener('abort', () => command.abandon());
        const result = await collected;
        // An abort during the drain still ends the background jobs.
        if (signal?.aborted) await command.kill();
        checkAborted(signal);
        if (command.brokenInput) throw command.brokenInput;
        return result;
      }),

    start: async (input) => {
      if (input.key !== undefined)
        return host.once.start(input.key, input, (id) => begin(input, input.stdin !== '', id));
      const command = await begin(input, input.stdin !== '');
      const job = new Job(command, displayOf(input));
      if (input.stdin) void command.feed(input.stdin);
      // The caller may have given up waiting for this answer.
      if (input.signal?.aborted) command.abandon();
      if (input.detached) host.jobs.add(job);
      const killUnlessDetached = (): void => {
        if (!host.jobs.has(command.id)) command.abandon();
      };
      const forget = session.onEnd(killUnlessDetached);
      started.set(command.id, job);
      void command.ended.then(({ outcome, exitCode }) => {
        forget();
        started.delete(command.id);
        if (input.killOnFailure && outcome === 'exited' && exitCode !== 0) killUnlessDetached();
      });
      return job.follow();
    },

    follow: async (input) => host.jobs.follow(input),

    isProcessRunning: async ({ id }) => host.commands.get(id)?.running ?? false,

    awaitSilence: async ({ id }) => host.commands.get(id)?.silence(),

    setProcessDetached: async ({ id, detached }) => {
      const job = started.get(id);
      if (job === undefined) {
        if (detached || !host.commands.get(id)?.running) return;
        throw new SandboxError(
          'InvalidInput',
          'Only the caller that spawned a process can tie it to itself again, and only if it has no `key`.',
        );
      }
      if (detached) host.jobs.add(job);
      else host.jobs.remove(job);
    },

    listProcesses: async () => host.jobs.list(),

    killProcess: async ({ id, killSignal, graceMs, graceAfterExit }) => {
      if (killSignal !== undefined && !(killSignal in constants.signals)) {
        throw new SandboxError(
          'InvalidInput',
          `\`killSignal\` must be a signal of this system, but got "${killSignal}".`,
        );
      }
      return host.commands.kill(id, { killSignal, graceMs, graceAfterExit });
    },

    writeStdin: async ({ id, content, signal }) => {
      const command = host.commands.get(id);
      if (content === undefined) command?.child.stdin?.end();
      else if (command) await command.write(content, signal);
      else throw new SandboxError('Closed', 'Cannot write: the process has ended.');
    },
  } satisfies Partial<Handlers>;
}

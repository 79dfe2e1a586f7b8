import { constants } from 'node:os';
import { checkAborted, SandboxError } from '../../errors/sandbox-error.ts';
import type { Handlers } from '../../generated/host-dispatch.ts';
import type { SpawnInput } from '../../generated/types.ts';
import { collect } from '../processes/collect.ts';
import type { Command } from '../processes/command.ts';
import { Job } from '../processes/jobs.ts';
import { shellArgv } from '../processes/shell.ts';
import type { Host } from '../program/host.ts';
import type { Session } from '../program/session.ts';
import { under } from './paths.ts';

export function processHandlers(host: Host, session: Session) {
  function begin(input: SpawnInput, stdin: boolean): Promise<Command> {
    const cwd = input.cwd === undefined ? host.root : under(host.root, input.cwd);
    const env = { ...session.baseEnv, ...Object.fromEntries(host.env), ...input.env };
    const argv = input.argv ?? shellArgv(input.command ?? '', session.baseEnv.PATH);
    if (argv[0] === '') throw new SandboxError('InvalidInput', '`argv.0` must be a program, but got "".');
    return host.commands.start({ argv, cwd, env, stdin }, input.timeoutMs);
  }

  return {
    run: async (input) => {
      const { stdin, signal } = input;
      const command = await begin(input, stdin !== undefined);
      const collected = collect(command, input.maxOutputBytes);
      if (stdin !== undefined) void command.feed(stdin);
      if (signal?.aborted) command.abandon();
      signal?.addEventListener('abort', () => command.abandon());
      const result = await collected;
      // An abort during the drain still ends the background jobs.
      if (signal?.aborted) await command.kill();
      checkAborted(signal);
      if (command.brokenInput) throw command.brokenInput;
      return result;
    },

    start: async (input) => {
      const command = await begin(input, true);
      const job = new Job(command, input.command ?? input.argv?.join(' ') ?? '');
      if (input.stdin !== undefined) void command.feed(input.stdin);
      if (input.detached) host.jobs.add(job);
      else void command.ended.then(session.onEnd(() => command.abandon()));
      return job.follow();
    },

    follow: async (input) => host.jobs.get(input.id).follow(input),

    listProcesses: async () => host.jobs.list(),

    killProcess: async ({ id, killSignal, graceMs }) => {
      if (killSignal !== undefined && !(killSignal in constants.signals)) {
        throw new SandboxError(
          'InvalidInput',
          `\`killSignal\` must be a signal of this system, but got "${killSignal}".`,
        );
      }
      return host.commands.kill(id, { killSignal, graceMs });
    },

    writeStdin: async ({ id, content, signal }) => {
      const command = host.commands.get(id);
      if (content === undefined) command?.child.stdin?.end();
      else if (command) await command.write(content, signal);
      else throw new SandboxError('Closed', 'Cannot write: the process has ended.');
    },
  } satisfies Partial<Handlers>;
}

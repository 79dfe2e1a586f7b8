import {
  agentAgain,
  type Fallible,
  heldElsewhere,
  newSite,
  notStartedCodes,
  type Plan,
  type Program,
  type Provider,
  programFor,
  requireIdle,
  SandboxError,
  type Site,
  startProgram,
  toSandboxError,
  unwrap,
} from '../../../core/command-kit.ts';
import { answer } from '../answer.ts';
import type { Arguments } from '../arguments.ts';
import { hasTerminal, howToReturn, stayAttached, watcherFor } from '../attached.ts';
import { blockedTeller } from '../blocked.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';
import { reenter } from '../kept.ts';
import { agentFlags, blame, checkProgram, newSandboxFlags, planFrom, programPlanFrom, tellLeftOut } from '../plan.ts';
import { choosePlace } from '../providers.ts';
import { failed, report } from '../report.ts';
import { setupOnStderr } from '../setup.ts';
import { catchInterrupts, type Interrupts, progress, tell } from '../terminal.ts';

interface Prepared extends Site {
  readonly argv: readonly string[];
}

const prepare = (
  { sandbox, place }: Site,
  plan: Pick<Plan, 'agent' | 'subfolder'>,
  args: Arguments,
): Fallible<Prepared> =>
  programFor(sandbox, plan, { words: args.argv, place, mode: 'interactive' }).map(({ argv, env }) => ({
    sandbox,
    place: { ...place, env },
    argv,
  }));

interface Opened extends Prepared {
  readonly isNew: boolean;
  readonly timeoutMs: number | undefined;
  readonly interrupts: Interrupts;
}

async function openNew(args: Arguments): Promise<Opened> {
  const plan = await planFrom(args, true);
  await checkProgram(args, plan, 'interactive');
  const { provider } = choosePlace(args, plan);
  await tellLeftOut(plan);
  const interrupts = catchInterrupts();
  progress('Creating the sandbox');
  const input = { id: args.value('id'), signal: interrupts.signal, program: args.argv[0] };
  const made = newSite(provider, plan, input, { ...setupOnStderr, onBlocked: blockedTeller(args) });
  const site = await unwrap(made.mapErr((error) => blame(error, plan)));
  const prepared = await unwrap(prepare(site, plan, args).orTee(() => site.sandbox.destroy()));
  return { ...prepared, isNew: true, timeoutMs: plan.timeoutMs, interrupts };
}

/** Gives nothing if `--id` names a sandbox that is yet to be made. */
async function openKept(args: Arguments, provider: Provider, id: string): Promise<Opened | undefined> {
  const plan = programPlanFrom(args);
  progress('Opening the sandbox');
  const resumed = await provider.resume({ id });
  progress();
  if (resumed.isErr() && args.has('id') && ['NotFound', 'InvalidInput'].includes(resumed.error.code)) return undefined;
  if (resumed.isErr() && resumed.error.code === 'NotFound' && args.argv.length === 0 && !args.has('agent')) {
    throw new SandboxError(
      'NotFound',
      `${resumed.error.message} Name an agent with --agent, or a program after \`--\`.`,
    );
  }
  if (resumed.isErr()) throw resumed.error;
  const sandbox = resumed.value;
  try {
    await unwrap(requireIdle(sandbox));
    const misplaced = newSandboxFlags.find((flag) => args.has(flag));
    if (misplaced) throw usageError(`--${misplaced} is for a new sandbox, and "${id}" exists. Drop it, or the id.`);
    const again = await unwrap(agentAgain(sandbox, plan.entries, args.argv));
    await checkProgram(args, again, 'interactive');
    const prepared = await unwrap(prepare({ sandbox, place: await reenter(sandbox, plan) }, again, args));
    return { ...prepared, isNew: false, timeoutMs: plan.timeoutMs, interrupts: catchInterrupts() };
  } catch (error) {
    await sandbox[Symbol.asyncDispose]();
    throw error;
  }
}

export const start: Command = {
  name: 'start',
  usage: '[id] [flags] (--agent <name> [-- <prompt>] | -- <program> [arguments...])',
  summary: 'Start a program on a terminal that lives in the sandbox, so that you can leave and come back.',
  flags: ['detach', 'id', ...agentFlags, ...newSandboxFlags, 'env', 'secret', 'port', 'forward', 'timeout'],
  operands: { least: 0, most: 1 },
  takesProgram: true,

  async run(args, provider) {
    const [named] = args.operands;
    if (named !== undefined && args.has('id')) throw usageError('Give the id once: with --id, or before the flags.');
    if (!args.has('detach') && !hasTerminal(args)) {
      throw usageError('`start` needs a terminal on stdin and stdout. In a script, or with --json, add --detach.');
    }
    const given = named ?? args.value('id');
    const opened = (given === undefined ? undefined : await openKept(args, provider, given)) ?? (await openNew(args));
    const { sandbox, interrupts, timeoutMs } = opened;
    const { id } = sandbox;
    progress();

    const watcher = watcherFor(args, id);
    let notices: readonly string[] = [];
    let refusal: number | undefined;
    const begin = async (traits: Omit<Program, 'argv'>): Promise<string> => {
      const started = await startProgram(opened, { argv: opened.argv, timeoutMs, notices, ...traits });
      if (started.isErr()) {
        refusal = notStartedCodes[started.error.code] ?? failed;
        throw started.error;
      }
      void watcher.leave();
      return started.value;
    };
    try {
      if (args.has('port') || args.has('forward') || (await heldElsewhere(sandbox))?.length !== 0) {
        notices = await watcher.ports().catch((error) => {
          refusal = failed;
          throw error;
        });
      }
      for (const notice of notices) tell(notice);
      if (!args.has('detach')) return await stayAttached(args, sandbox, interrupts, begin, notices);
      await begin({});
      await answer(args, { id }, `${id}\n`);
      tell(`The program runs in sandbox ${id}. ${howToReturn(args, id)}`);
      return 0;
    } catch (error) {
      if (refusal === undefined) throw error;
      const problem = toSandboxError(error);
      // Another command's program runs there.
      if (opened.isNew && problem.code !== 'AlreadyExists') await sandbox.destroy();
      await report(problem, args);
      return refusal;
    } finally {
      await watcher.leave();
      await sandbox.close();
    }
  },
};

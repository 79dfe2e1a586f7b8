import { isatty } from 'node:tty';
import {
  attempt,
  createForPlan,
  filesAreLost,
  holdRemembered,
  interactiveShell,
  noteChange,
  type Provider,
  runInteractively,
  type Sandbox,
  type StartPlace,
  startPlace,
  unwrap,
  whileWatching,
} from '../../../core/command-kit.ts';
import type { Arguments } from '../arguments.ts';
import { blockedTeller } from '../blocked.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';
import { reenter } from '../kept.ts';
import { blame, newSandboxFlags, planFrom, programPlanFrom, tellLeftOut } from '../plan.ts';
import { choosePlace } from '../providers.ts';
import { keptNotice } from '../report.ts';
import { withScreen } from '../screen.ts';
import { setupOnStderr } from '../setup.ts';
import { catchInterrupts, progress, tell } from '../terminal.ts';

type Opener = (signal: AbortSignal) => Promise<[Sandbox, StartPlace]>;

async function newSandbox(args: Arguments): Promise<Opener> {
  const plan = await planFrom(args, true);
  const { provider } = choosePlace(args, plan);
  await tellLeftOut(plan);
  return async (signal) => {
    const observer = { ...setupOnStderr, onBlocked: blockedTeller(args) };
    const created = createForPlan(provider, plan, { id: undefined, signal, program: 'shell' }, observer);
    const sandbox = await unwrap(created.mapErr((error) => blame(error, plan)));
    const place = await sandbox
      .listTerminals()
      .andThen(() => plan.workspace.open({ sessionId: 'shell', sandbox, signal }))
      .andThen(({ directory }) => startPlace(sandbox, directory, plan.subfolder, plan.env));
    if (place.isOk()) return [sandbox, place.value];
    await sandbox.destroy();
    throw place.error;
  };
}

function keptSandbox(args: Arguments, provider: Provider, id: string): Opener {
  const plan = programPlanFrom(args);
  return async (signal) => {
    const sandbox = await unwrap(provider.resume({ id, signal }));
    return [sandbox, await reenter(sandbox, plan)];
  };
}

export const shell: Command = {
  name: 'shell',
  usage: '[id] [flags]',
  summary: 'Open a shell in a kept sandbox, or in a new one with a fresh checkout.',
  flags: [...newSandboxFlags, 'env', 'secret', 'port', 'forward'],
  operands: { least: 0, most: 1 },

  async run(args, provider) {
    const [id] = args.operands;
    const misplaced = id !== undefined && newSandboxFlags.find((flag) => args.has(flag));
    if (misplaced) throw usageError(`--${misplaced} is for a new sandbox. Drop it, or the id.`);
    if (args.has('json') || !isatty(0) || !isatty(1)) {
      throw usageError('`shell` needs a terminal on stdin and stdout, and prints no JSON. In a script, use `exec`.');
    }
    const open = id === undefined ? await newSandbox(args) : keptSandbox(args, provider, id);
    const interrupts = catchInterrupts();
    const { signal } = interrupts;
    progress('Opening the sandbox');
    const [sandbox, { cwd, env }] = await open(signal);
    const ports = await attempt(() => holdRemembered(sandbox, programPlanFrom(args).entries));
    if (ports.isErr()) {
      await (id === undefined ? sandbox.destroy() : sandbox.close());
      throw ports.error;
    }
    let isLost = false;
    try {
      progress();
      for (const notice of ports.value.notices) tell(notice);
      const { TERM } = process.env;
      const input = { argv: interactiveShell, cwd, env: { ...(TERM && { TERM }), ...env }, signal };
      const exitCode = await whileWatching(sandbox, blockedTeller(args, id !== undefined), () =>
        withScreen((screen) => unwrap(runInteractively(sandbox, input, screen))),
      );
      return interrupts.exitCode ?? exitCode;
    } catch (error) {
      isLost = filesAreLost(error);
      throw error;
    } finally {
      if (id === undefined && !isLost) tell(keptNotice(args, sandbox.id));
      if (!isLost) await noteChange(sandbox);
      await (id === undefined && isLost ? sandbox.destroy() : sandbox.close());
      await ports.value.release();
    }
  },
};

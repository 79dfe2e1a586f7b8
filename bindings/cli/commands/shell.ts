import { isatty } from 'node:tty';
import { unwrap } from '../../../core/errors/result.ts';
import { createWorkspace, type Provider, type Sandbox } from '../../../core/index.ts';
import { workingDirectory } from '../../../core/run/checkouts.ts';
import { interactiveShell, runInteractively } from '../../../core/terminal/interactive.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { parseEnv, usageError } from '../flags.ts';
import { keptNotice } from '../report.ts';
import { withScreen } from '../screen.ts';
import { sourceFrom } from '../source.ts';
import { catchInterrupts, progress, tell } from '../terminal.ts';

const newSandboxFlags = ['repo', 'ref', 'dirty', 'include', 'lfs-pointers'] as const;

async function withCheckout(args: Arguments, provider: Provider, signal: AbortSignal): Promise<Sandbox> {
  const workspace = createWorkspace({ source: sourceFrom(args) });
  const sandbox = await unwrap(provider.create({ signal }));
  const checkout = await sandbox.listTerminals().andThen(() => workspace.open({ sessionId: 'shell', sandbox, signal }));
  if (checkout.isOk()) return sandbox;
  await sandbox.destroy();
  throw checkout.error;
}

export const shell: Command = {
  name: 'shell',
  usage: '[id] [flags]',
  summary: 'Open a shell in a kept sandbox, or in a new one with a fresh checkout.',
  flags: [...newSandboxFlags, 'env'],
  operands: { least: 0, most: 1 },

  async run(args, provider) {
    const [id] = args.operands;
    const given = parseEnv(args.all('env'));
    const misplaced = id !== undefined && newSandboxFlags.find((flag) => args.has(flag));
    if (misplaced) throw usageError(`--${misplaced} is for a new sandbox. Drop it, or the id.`);
    if (args.has('json') || !isatty(0) || !isatty(1)) {
      throw usageError('`shell` needs a terminal on stdin and stdout, and prints no JSON. In a script, use `exec`.');
    }
    const interrupts = catchInterrupts();
    const { signal } = interrupts;
    progress('Opening the sandbox');
    const sandbox = await (id === undefined
      ? withCheckout(args, provider, signal)
      : unwrap(provider.resume({ id, signal })));
    try {
      const cwd = await unwrap(workingDirectory(sandbox));
      progress();
      const missing = sandbox.missingEnv.filter((name) => !Object.hasOwn(given, name));
      if (missing.length > 0) tell(`The sandbox lost ${missing.join(', ')} when it stopped. Pass each with --env.`);
      const { TERM } = process.env;
      const input = { argv: interactiveShell, cwd, env: { ...(TERM && { TERM }), ...given }, signal };
      const exitCode = await withScreen((screen) => unwrap(runInteractively(sandbox, input, screen)));
      return interrupts.exitCode ?? exitCode;
    } finally {
      if (id === undefined) tell(keptNotice(args, sandbox.id));
      await sandbox.close();
    }
  },
};

import { isatty } from 'node:tty';
import { unwrap } from '../../../core/errors/result.ts';
import { createWorkspace, type Provider, type Sandbox } from '../../../core/index.ts';
import { type Access, createWithAccess, noteDenials } from '../../../core/run/access.ts';
import { workingDirectory } from '../../../core/run/checkouts.ts';
import { interactiveShell, runInteractively } from '../../../core/terminal/interactive.ts';
import { accessFrom, blameAccess, policyFlags } from '../access.ts';
import type { Arguments } from '../arguments.ts';
import { tellBlocked } from '../blocked.ts';
import type { Command } from '../command.ts';
import { parseEnv, usageError } from '../flags.ts';
import { resupply } from '../kept.ts';
import { keptNotice } from '../report.ts';
import { withScreen } from '../screen.ts';
import { sourceFrom } from '../source.ts';
import { catchInterrupts, progress, tell } from '../terminal.ts';

const newSandboxFlags = ['repo', 'ref', 'dirty', 'include', 'lfs-pointers', ...policyFlags] as const;

async function withCheckout(
  args: Arguments,
  provider: Provider,
  access: Access,
  signal: AbortSignal,
): Promise<Sandbox> {
  const workspace = createWorkspace({ source: sourceFrom(args) });
  const sandbox = await unwrap(
    createWithAccess(provider, { signal }, access).mapErr((error) => blameAccess(error, args)),
  );
  const checkout = await sandbox.listTerminals().andThen(() => workspace.open({ sessionId: 'shell', sandbox, signal }));
  if (checkout.isOk()) return sandbox;
  await sandbox.destroy();
  throw checkout.error;
}

export const shell: Command = {
  name: 'shell',
  usage: '[id] [flags]',
  summary: 'Open a shell in a kept sandbox, or in a new one with a fresh checkout.',
  flags: [...newSandboxFlags, 'env', 'secret'],
  operands: { least: 0, most: 1 },

  async run(args, provider) {
    const [id] = args.operands;
    const given = parseEnv(args.all('env'));
    const misplaced = id !== undefined && newSandboxFlags.find((flag) => args.has(flag));
    if (misplaced) throw usageError(`--${misplaced} is for a new sandbox. Drop it, or the id.`);
    const access = accessFrom(args);
    if (args.has('json') || !isatty(0) || !isatty(1)) {
      throw usageError('`shell` needs a terminal on stdin and stdout, and prints no JSON. In a script, use `exec`.');
    }
    const interrupts = catchInterrupts();
    const { signal } = interrupts;
    progress('Opening the sandbox');
    const sandbox = await (id === undefined
      ? withCheckout(args, provider, access, signal)
      : unwrap(provider.resume({ id, signal })));
    try {
      const cwd = await unwrap(workingDirectory(sandbox));
      const env = id === undefined ? given : await resupply(sandbox, args, given, access.secrets);
      const denials = await noteDenials(sandbox);
      progress();
      const { TERM } = process.env;
      const input = { argv: interactiveShell, cwd, env: { ...(TERM && { TERM }), ...env }, signal };
      const exitCode = await withScreen((screen) => unwrap(runInteractively(sandbox, input, screen)));
      tellBlocked(await denials(), id !== undefined);
      return interrupts.exitCode ?? exitCode;
    } finally {
      if (id === undefined) tell(keptNotice(args, sandbox.id));
      await sandbox.close();
    }
  },
};

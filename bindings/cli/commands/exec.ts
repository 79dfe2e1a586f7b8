import { Writable } from 'node:stream';
import { unwrap } from '../../../core/errors/result.ts';
import { noteDenials } from '../../../core/run/access.ts';
import { workingDirectory } from '../../../core/run/checkouts.ts';
import { runInForeground } from '../../../core/run/foreground.ts';
import { CappedOutput } from '../../../core/streams/capped-output.ts';
import { limits } from '../../../spec/limits.ts';
import { secretsFrom } from '../access.ts';
import { tellBlocked } from '../blocked.ts';
import type { Command } from '../command.ts';
import { parseEnv, parseTimeout } from '../flags.ts';
import { resupply } from '../kept.ts';
import { catchInterrupts, input, printJson, progress, tell } from '../terminal.ts';

const into = (output: CappedOutput): Writable =>
  new Writable({
    write(chunk, _encoding, done) {
      output.add(chunk);
      done();
    },
  });

export const exec: Command = {
  name: 'exec',
  usage: '<id> [flags] -- <program> [arguments...]',
  summary: 'Run a program in a kept sandbox: in its checkout, if it has just one.',
  flags: ['env', 'secret', 'timeout'],
  operands: { least: 1, most: 1 },
  takesProgram: true,

  async run(args, provider) {
    const [id = ''] = args.operands;
    const given = parseEnv(args.all('env'));
    const secrets = secretsFrom(args);
    const timeoutMs = parseTimeout(args.value('timeout'));
    progress('Opening the sandbox');
    const sandbox = await unwrap(provider.resume({ id }));
    const cwd = await unwrap(workingDirectory(sandbox));
    const env = await resupply(sandbox, args, given, secrets);
    const denials = await noteDenials(sandbox);
    progress();

    const json = args.has('json');
    const out = new CappedOutput(limits.defaultOutputBytes);
    const err = new CappedOutput(limits.defaultOutputBytes);
    const { stdout, stderr } = json ? { stdout: into(out), stderr: into(err) } : process;
    const interrupts = catchInterrupts();
    const command = { argv: args.argv, cwd, env, timeoutMs, stdin: input(), stdout, stderr };
    const exit = await unwrap(runInForeground(sandbox, { ...command, interrupt: interrupts.signal }));
    tellBlocked(await denials(), true);

    if (json) {
      const text = (output: CappedOutput): string => output.bytes().toString();
      const truncated = out.truncated || err.truncated;
      await unwrap(printJson({ id, ...exit, stdout: text(out), stderr: text(err), truncated }));
    }
    if (exit.outcome === 'timedOut') tell(`Timed out (--timeout ${args.value('timeout')}).`);
    return interrupts.exitCode ?? exit.exitCode;
  },
};

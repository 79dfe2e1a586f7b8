import { Duration, Redacted, Sink, Stream } from 'effect';
import { ChildProcess, CommandLine } from 'effect/process';
import type { ProcessKillInput, SpawnInput } from '../../../core/kit.ts';

export type OutputName = 'stdout' | 'stderr';

const longestGraceMs = 2 ** 31 - 1;

/** As on Node, only `forceKillAfter` cuts the command itself short. What it leaves behind gets a second. */
export const killInput = ({ killSignal, forceKillAfter }: ChildProcess.KillOptions = {}): ProcessKillInput =>
  forceKillAfter === undefined
    ? { killSignal, graceMs: 1000, graceAfterExit: true }
    : { killSignal, graceMs: Math.min(Math.max(Math.ceil(Duration.toMillis(forceKillAfter)), 0), longestGraceMs) };

export const inputOf = ({ stdin = 'pipe' }: ChildProcess.CommandOptions): ChildProcess.StdinConfig =>
  typeof stdin !== 'object' || Stream.isStream(stdin) ? { stream: stdin } : stdin;

export function outputOf(options: ChildProcess.CommandOptions, name: OutputName): ChildProcess.CommandOutput {
  const output = options[name] ?? 'pipe';
  return typeof output !== 'object' || Sink.isSink(output) ? output : (output.stream ?? 'pipe');
}

/** Whether the next command reads this output. Like Node's service, this takes a name such as `fd1` for `stdout`. */
export function isForwarded({ from = 'stdout' }: ChildProcess.PipeOptions, name: OutputName): boolean {
  if (from === 'all' || from === 'stderr') return from === 'all' || name === 'stderr';
  return name === 'stdout' && ChildProcess.parseFdName(from) === undefined;
}

const reveal = (word: CommandLine.Word): string => (Redacted.isRedacted(word) ? Redacted.value(word) : word);

/** Why a command cannot run in a sandbox, if so. */
export function refusal(
  args: readonly CommandLine.Word[],
  options: ChildProcess.CommandOptions,
  pipe: ChildProcess.PipeOptions = {},
): string | undefined {
  if (options.shell && args.length > 0) return 'With `shell`, give the whole script as the command, and no arguments.';
  // The core's own message would quote the argument.
  if (args.some((word) => Redacted.isRedacted(word) && reveal(word).includes('\0'))) {
    return 'A redacted argument holds a NUL character.';
  }
  const stdio = {
    stdin: inputOf(options).stream,
    stdout: outputOf(options, 'stdout'),
    stderr: outputOf(options, 'stderr'),
  };
  for (const [name, value] of Object.entries(stdio)) {
    if (value === 'inherit' || typeof value === 'number') {
      return `\`${name}\` cannot be ${JSON.stringify(value)}: a sandbox shares no descriptor with its caller. Use a Stream or a Sink.`;
    }
  }
  const extra = [...Object.keys(options.additionalFds ?? {}), pipe.to ?? 'stdin'].find(ChildProcess.parseFdName);
  return extra && `There is no \`${extra}\`: a sandbox’s process has only stdin, stdout and stderr. Use a file.`;
}

export function spawnInput(
  program: string,
  args: readonly CommandLine.Word[],
  options: ChildProcess.CommandOptions,
): SpawnInput {
  const { cwd, env, extendEnv, shell } = options;
  const variables = Object.entries(env ?? {});
  return {
    argv: shell ? [shell === true ? '/bin/sh' : shell, '-c', program] : [program, ...args.map(reveal)],
    cwd,
    env: Object.fromEntries(variables.flatMap(([name, value]) => (value === undefined ? [] : [[name, reveal(value)]]))),
    unsetEnv: variables.flatMap(([name, value]) => (value === undefined ? name : [])),
    inheritEnv: env === undefined || extendEnv === true,
    stdin: inputOf(options).stream === 'ignore' ? '' : undefined,
    label: args.some(Redacted.isRedacted) ? CommandLine.display([program, ...args], { format: 'posix' }) : undefined,
    killOnFailure: true,
  };
}

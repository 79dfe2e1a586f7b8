import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import { Runner } from '../../machine/shell/channel/runner.ts';
import { shellConnection } from '../../machine/shell/connection.ts';
import type { ShellSettings } from '../../machine/shell/processes/processes.ts';
import { CappedSink } from '../../machine/shell/processes/sinks.ts';
import type { Shell } from '../../machine/shell/shell.ts';
import { type Tap, Taps, tappedOutputs } from '../../machine/tap.ts';
import { anySignal } from '../../support/async/signals.ts';
import { attempt, type Fallible, unlessAborted } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ExecInput, ExecResult, Machine, RawExecResult, WriteFileInput } from '../../support/generated/types.ts';
import { under } from '../../support/paths.ts';
import type { Connection } from '../../support/seam/driver.ts';
import { forEachChunk } from '../../support/streams/content.ts';
import { theirs } from '../custom/theirs.ts';

export type RunCommand = (input: {
  command: string;
  cwd: string;
  env: Record<string, string>;
  signal: AbortSignal;
}) => PromiseLike<Pick<ExecResult, 'exitCode' | 'stdout' | 'stderr'>>;

interface Emulator {
  readonly name: string;
  readonly shell: Shell;
  readonly run: RunCommand;
  /** The tools that show it to be one. */
  readonly lacking: readonly string[];
}

/** A shell with no processes behind it, such as just-bash: plain commands and whole files, and a refusal of the rest. */
export function emulatedConnection({ name, shell, run, lacking }: Emulator, settings: ShellSettings): Connection {
  const connection = shellConnection(shell, settings);
  const { machine: full, closed } = connection;
  const runner = new Runner(shell, closed);
  const taps = new Taps();
  const refusal = (what: string): SandboxError =>
    new SandboxError(
      'Unsupported',
      `This ${name} sandbox cannot ${what}: it has no real processes (it lacks ${lacking.join(', ')}). Use a provider with a real shell.`,
    );
  const refuse = (): Fallible<never> => errAsync(refusal('do that'));
  const only = (input: object, known: readonly string[]): void => {
    closed.throwIfAborted();
    const odd = Object.entries(input).find(([key, value]) => value !== undefined && !known.includes(key));
    if (odd) throw refusal(`take \`${odd[0]}\``);
  };
  const makeDirectory = (path: string, recursive: boolean | undefined): Promise<string> =>
    runner.run({ action: `create ${path}`, script: recursive ? 'mkdir -p "$1"' : 'mkdir "$1"', args: [path] });

  // The shell machine leaves it to `ls` to say that a path is missing, with an option that an emulation lacks.
  const existing = (input: object, path: string, known: readonly string[]): Fallible<string> =>
    attempt(() => {
      only(input, [...known, 'signal']);
      const script = '[ -e "$1" ] || [ -h "$1" ] || { echo no such file or directory >&2; exit 1; }';
      return runner.run({ action: `find ${under(settings.root, path)}`, script, args: [under(settings.root, path)] });
    });

  async function exec(input: ExecInput, tap: Tap | undefined): Promise<RawExecResult> {
    // Also Sandbay's own scripts come as `argv`, and would fail halfway.
    if (input.argv) throw refusal('start a program, as `argv`, workspaces and the coding tools do');
    only(input, ['command', 'cwd', 'env', 'maxOutputBytes', 'timeoutMs', 'signal']);
    const { command = '', timeoutMs } = input;
    const timeout = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
    const signal = anySignal(closed, input.signal, timeout);
    const [cwd, env] = [under(settings.root, input.cwd ?? '.'), { ...settings.env, ...input.env }];
    await runner.run({ action: `enter ${cwd}`, script: 'cd "$1"', args: [cwd] });
    const began = performance.now();
    const running = attempt(() => theirs('run the command', () => run({ command, cwd, env, signal })));
    const ran = await unlessAborted(running, signal);
    checkAborted(input.signal);
    closed.throwIfAborted();
    if (ran.isErr() && !timeout?.aborted) throw ran.error;
    const { exitCode, ...texts } = ran.unwrapOr({ exitCode: 124, stdout: '', stderr: '' });
    // An emulation gives its output only at the end.
    for (const name of tappedOutputs) void tap?.add(name, Buffer.from(texts[name]));
    const [out, err] = [new CappedSink(input.maxOutputBytes).output, new CappedSink(input.maxOutputBytes).output];
    out.add(Buffer.from(texts.stdout));
    err.add(Buffer.from(texts.stderr));
    const ending = { outcome: ran.isOk() ? 'exited' : 'timedOut', exitCode } as const;
    const truncated = out.truncated || err.truncated;
    return { ...ending, durationMs: performance.now() - began, truncated, stdout: out.bytes(), stderr: err.bytes() };
  }

  async function writeFile(input: WriteFileInput): Promise<void> {
    only(input, ['path', 'content', 'signal']);
    if (!shell.write) throw refusal('write files');
    const path = under(settings.root, input.path);
    // Whole first, so that a source that fails leaves the old file.
    const chunks: Buffer[] = [];
    await forEachChunk(input.content, async (chunk) => void chunks.push(Buffer.from(chunk)), input.signal);
    await makeDirectory(posix.dirname(path), true);
    await shell.write(path, ReadableStream.from(chunks));
  }

  const machine: Machine = {
    ...full,
    ...Object.fromEntries(Object.keys(full).map((operation) => [operation, refuse])),
    readFile: (input) => existing(input, input.path, ['path']).andThen(() => full.readFile(input)),
    readStream: (input) => existing(input, input.path, ['path']).andThen(() => full.readStream(input)),
    listDirectory: (input) => existing(input, input.path, ['path']).andThen(() => full.listDirectory(input)),
    rename: (input) => existing(input, input.from, ['from', 'to']).andThen(() => full.rename(input)),
    remove: (input) =>
      existing(input, input.force ? '/' : input.path, ['path', 'recursive', 'force']).andThen(() => full.remove(input)),
    openTap: ({ id }) => okAsync(taps.open(id)),
    run: ({ tap: id, ...input }) => attempt(() => taps.around(id, (tap) => exec(input, tap))),
    writeFile: (input) => attempt(() => writeFile(input)),
    makeDirectory: (input) =>
      attempt(async () => {
        only(input, ['path', 'recursive', 'signal']);
        await makeDirectory(under(settings.root, input.path), input.recursive);
      }),
    // Closing the connection aborts the commands, and nothing outlives those.
    shutdown: () => okAsync(),
  };
  return { ...connection, machine, capabilities: {} };
}

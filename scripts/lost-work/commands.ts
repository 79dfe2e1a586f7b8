import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { Arguments } from '../../bindings/cli/arguments.ts';
import { run as runCommand } from '../../bindings/cli/commands/run.ts';
import { planFrom } from '../../bindings/cli/plan.ts';
import { local } from '../../core/index.ts';
import { diff } from '../../core/runs/diff.ts';
import { removeUnlessOnlyCopy } from '../../core/runs/remove.ts';
import { runForPatch } from '../../core/runs/run-for-patch.ts';
import { attempt, unwrap } from '../../core/support/errors/result.ts';
import { strandedLines } from '../../core/workspace/saved/findings.ts';

export interface Printed {
  readonly stdout: string;
  readonly stderr: string;
  readonly failed: boolean;
}

/** What a user does at a terminal, in the repository. */
export interface Commands {
  run(id: string, script: string): Promise<Printed>;
  diff(id: string, all: boolean): Promise<Printed>;
  rm(id: string): Promise<Printed>;
  /** Runs lines that a message gave, up to the first that fails. */
  paste(id: string, lines: readonly string[]): Promise<Printed>;
}

export const cliOf = (build: string): string => join(build, 'dist/cli.js');

export const runArguments = (id: string, script: string): string[] => [
  '--on',
  'local',
  '--id',
  id,
  '--',
  'sh',
  '-c',
  script,
];

export function builtCommand(build: string, repository: string): Commands {
  const options = { cwd: repository, reject: false, stdin: 'ignore', stripFinalNewline: false } as const;
  const sandbay = (...args: string[]): Promise<Printed> => execa(process.execPath, [cliOf(build), ...args], options);
  const define = 'node=$0 cli=$1; sandbay() { "$node" "$cli" "$@"; }';
  return {
    run: (id, script) => sandbay('run', ...runArguments(id, script)),
    diff: (id, all) => sandbay('diff', id, ...(all ? ['--all'] : [])),
    rm: (id) => sandbay('rm', id),
    paste: (_, lines) => execa('sh', ['-ec', [define, ...lines].join('\n'), process.execPath, cliOf(build)], options),
  };
}

const nothing = (): void => {};

/** Collects what `act` writes, and the message that it gives or fails with. */
async function printed(
  act: (write: (patch: AsyncIterable<Uint8Array>) => Promise<void>) => Promise<string>,
): Promise<Printed> {
  let stdout = '';
  const write = async (patch: AsyncIterable<Uint8Array>): Promise<void> => {
    stdout += await text(patch);
  };
  return attempt(() => act(write)).match(
    (stderr) => ({ stdout, stderr, failed: false }),
    ({ message }) => ({ stdout, stderr: message, failed: true }),
  );
}

/** The functions that the command calls, without the cost of starting it. */
export const inProcess = (repository: string): Commands => ({
  run: (id, script) =>
    printed(async (write) => {
      const args = new Arguments(runCommand, ['--repo', repository, ...runArguments(id, script)]);
      const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
      const streams = { stdin: Readable.from([]), stdout: sink, stderr: sink };
      const { findings } = await unwrap(
        runForPatch({
          provider: local(),
          plan: await planFrom(args, true),
          id,
          keep: false,
          command: { argv: args.argv, ...streams, interrupt: new AbortController().signal },
          onNotice: () => {},
          onStep: nothing,
          onSetup: nothing,
          onSetupOutput: nothing,
          onBlocked: nothing,
          deliver: (patch) => attempt(async () => patch && write(patch)),
        }),
      );
      return strandedLines(id, findings.stranded);
    }),
  diff: (id, all) =>
    printed(async (write) => strandedLines(id, (await unwrap(diff(local(), { id, all }, write))).findings.stranded)),
  rm: (id) => printed(async () => strandedLines(id, (await unwrap(removeUnlessOnlyCopy(local(), id))).stranded)),
  async paste(id, lines) {
    await using sandbox = await unwrap(local().resume({ id }));
    const script = ['sandbay() { shift 3; "$@"; }', ...lines].join('\n');
    const { stdout, stderr, exitCode } = await unwrap(sandbox.exec({ argv: ['sh', '-ec', script] }));
    return { stdout, stderr, failed: exitCode !== 0 };
  },
});

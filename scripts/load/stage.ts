import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codingTools, local, native, type Provider, type Sandbox, type ToolHooks } from '../../core/index.ts';
import { source } from '../../core/machine/host/bundle.js';
import { type Fallible, unwrap } from '../../core/support/errors/result.ts';

export const kinds = ['local', 'native'] as const;
export type Kind = (typeof kinds)[number];

/** Where one check runs. All that it made there goes when it ends. */
export interface Stage {
  readonly scratch: string;
  storeOf(kind: Kind): string;
  provider(kind?: Kind): Provider;
  sandbox(kind?: Kind): Promise<Sandbox>;
  defer(cleanUp: () => unknown): void;
}

/** Throws if it fails, and otherwise gives what it saw. */
export type Check = (stage: Stage) => Promise<string>;

export async function onStage<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-load-')));
  const cleanUps: (() => unknown)[] = [];
  const storeOf = (kind: Kind): string => join(scratch, kind);
  const provider = (kind: Kind = 'local'): Provider => ({ local, native })[kind]({ directory: storeOf(kind) });
  const sandbox = (kind?: Kind): Promise<Sandbox> => unwrap(provider(kind).create());
  try {
    return await work({ scratch, storeOf, provider, sandbox, defer: (cleanUp) => void cleanUps.unshift(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
    for (const each of kinds.map(provider)) {
      await Promise.all((await unwrap(each.list())).map(({ id }) => unwrap(each.destroy({ id }))));
    }
    rmSync(scratch, { recursive: true, force: true });
  }
}

export const range = (count: number): number[] => [...Array(count).keys()];

export const times = <T>(count: number, work: (index: number) => PromiseLike<T>): Promise<T[]> =>
  Promise.all(range(count).map(work));

/** The output of a script that must succeed. */
export async function sh(place: Pick<Sandbox, 'exec'>, command: string): Promise<string> {
  const { exitCode, stdout, stderr } = await unwrap(place.exec({ command }));
  assert.equal(exitCode, 0, `${command}: ${stderr}`);
  return stdout;
}

/** Repeats an assertion until it holds, for up to two minutes. */
export async function eventually(assertion: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 120_000; ; await sleep(50)) {
    try {
      return void (await assertion());
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function useTool(sandbox: Sandbox, name: string, input: object, hooks?: ToolHooks): Fallible<string> {
  const tool = codingTools({ sandbox, hooks }).find((each) => each.name === name);
  assert(tool, `There is no tool ${name}.`);
  return tool.execute(input);
}

export const hostOf = async (sandbox: Sandbox): Promise<number> => Number(await sh(sandbox, 'echo $PPID'));

/** A local sandbox whose host is the package's, and also runs `code` from the scratch directory. */
export function instrumented(stage: Stage, code: string): Promise<Sandbox> {
  const program = join(stage.scratch, 'host.cjs');
  writeFileSync(program, `${source}\n{${code}}`);
  process.env.SANDBAY_HOST_PROGRAM = program;
  stage.defer(() => delete process.env.SANDBAY_HOST_PROGRAM);
  return stage.sandbox();
}

// What the adapters that present a framework to the suite have in common.
import { setTimeout as delay } from 'node:timers/promises';
import { okAsync, ResultAsync } from 'neverthrow';
import {
  type Content,
  type Endpoint,
  type ExecInput,
  type ExecResult,
  type Exit,
  type Sandbox,
  SandboxError,
  type SandboxProcess,
  type SpawnInput,
  type Template,
} from '../../core/index.ts';
import { show } from './assert.ts';
import { Inexpressible, partly } from './partly.ts';

export type Fallible<T> = ResultAsync<T, SandboxError>;

/** A call that rejects. Only the signal's own reason counts as an abort. */
export const calling = <T>(work: () => PromiseLike<T>, signal?: AbortSignal): Fallible<T> =>
  ResultAsync.fromPromise((async () => work())(), (cause) => {
    if (cause instanceof Inexpressible) throw cause;
    if (signal?.aborted && cause === signal.reason) return new SandboxError('Aborted', 'It was aborted.', { cause });
    return SandboxError.isInstance(cause) ? cause : new SandboxError('Failed', show(cause), { cause });
  });

/** For frameworks that say "not found" with nothing. */
export function found<T>(what: string, value: T | null | undefined): T {
  if (value === null || value === undefined) throw new SandboxError('NotFound', `Nothing was found for ${what}.`);
  return value;
}

/** An optional member of a framework's interface. Without it, the case is skipped. */
export function offered<T>(what: string, member: T | undefined): T {
  if (member === undefined) throw new Inexpressible(what);
  return member;
}

/** Cases send no credentials, so they cannot use an endpoint that wants some. */
export function endpointAt({ url, token, headers }: { url: string; token?: string; headers?: object }): Endpoint {
  if (token !== undefined || Object.keys(headers ?? {}).length > 0) throw new Inexpressible('an open endpoint');
  return { url, port: Number(new URL(url).port) };
}

export function shellLine({ command, argv }: Pick<ExecInput, 'command' | 'argv'>): string {
  const line = command ?? argv?.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
  if (line === undefined) throw new Error('The case gave no command.');
  return line;
}

export async function* chunksOf(content: Content): AsyncGenerator<Uint8Array> {
  if (typeof content === 'string') yield Buffer.from(content);
  else if (content instanceof Uint8Array) yield content;
  else yield* content;
}

/** Runs a template for a framework whose set-up fails only by throwing. */
export async function prepare(template: Template, sandbox: Sandbox, signal: AbortSignal | undefined): Promise<void> {
  const result = await template.prepare({ sandbox, signal });
  if (typeof result === 'object' && result !== null && 'error' in result) throw result.error;
}

type Waiting = Pick<SandboxProcess, 'wait' | 'kill'>;

/** A time limit made of the framework's kill. The wait still ends only when the framework says that the process has. */
export function waitWithin({ wait, kill }: Waiting, timeoutMs: number | undefined): SandboxProcess['wait'] {
  if (timeoutMs === undefined) return wait;
  let killing: Fallible<void> | undefined;
  const timer = setTimeout(() => {
    killing = kill();
  }, timeoutMs);
  const timedOut: Exit = { outcome: 'timedOut', exitCode: 124 };
  const exit = wait().andThen((ended) => {
    clearTimeout(timer);
    return killing?.map(() => timedOut) ?? okAsync(ended);
  });
  return () => exit;
}

/** How long output may be silent after an exit before it counts as held open by a background job. */
const silenceMs = 750;

/** Starts to read. The function that it gives is for after the exit, and gives the text so far. */
function collect(output: ReadableStream<Uint8Array>): () => Promise<string> {
  const chunks: Uint8Array[] = [];
  const ended = output.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  ended.catch(() => {});
  return async () => {
    for (let before = -1; before !== chunks.length; ) {
      before = chunks.length;
      await Promise.race([ended, delay(silenceMs)]);
    }
    return String(Buffer.concat(chunks));
  };
}

/** For options that a framework's own exec lacks, and its spawn can give. */
export const execBySpawn = (spawn: Sandbox['spawn'], input: SpawnInput): Fallible<ExecResult> =>
  spawn(input).andThen((child) => {
    const texts = [collect(child.stdout), collect(child.stderr)];
    return child
      .wait()
      .andThen((exit) =>
        calling(() => Promise.all(texts.map((text) => text())), input.signal).map(([stdout, stderr]) =>
          partly<ExecResult>('ExecResult', { ...exit, stdout, stderr }),
        ),
      );
  });

import { setTimeout as delay } from 'node:timers/promises';
import { unwrap } from '../support/errors/result.ts';
import type { ExecInput, ExecResult, Sandbox } from '../support/generated/types.ts';

export type OnOutput = (chunk: Uint8Array) => unknown;
export type Variables = readonly (readonly [name: string, value: string])[];
export type Ended = Pick<ExecResult, 'exitCode' | 'outcome' | 'outOfMemory' | 'stdout' | 'stderr'>;

export const keptCharacters = 8192;
const longestLine = 65_536;
/** A job that a command left behind may hold its output open for good. */
const drainMs = 1000;

/** Puts each variable's name in place of its value. One as short as `1` counts only as a word of its own. */
export function hider(variables: Variables): (text: string) => string {
  const names = new Map(variables.map(([name, value]) => [value.trim(), name]));
  const patterns = [...names.keys()]
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .map((value) => {
      const literal = value.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return value.length < 4 ? `(?<!\\w)${literal}(?!\\w)` : literal;
    });
  if (patterns.length === 0) return (text) => text;
  const pattern = new RegExp(patterns.join('|'), 'g');
  return (text) => text.replaceAll(pattern, (value) => `[${names.get(value)}]`);
}

/** Passes text on by whole lines, so that no value is split. One of several lines is hidden line by line. */
export async function* hiding(chunks: AsyncIterable<string>, variables: Variables): AsyncGenerator<string> {
  const lines = variables.flatMap(([name, value]) => value.split(/[\r\n]+/).map((line) => [name, line] as const));
  if (lines.length === 0) return yield* chunks;
  const hide = hider(lines);
  const longest = Math.max(...lines.map(([, line]) => line.length));
  let held = '';
  for await (const chunk of chunks) {
    held += chunk;
    const end = Math.max(held.lastIndexOf('\n'), held.lastIndexOf('\r')) + 1;
    if (end > 0) yield hide(held.slice(0, end));
    held = held.slice(end);
    if (held.length < longestLine + longest) continue;
    held = hide(held);
    yield held.slice(0, -longest - 1);
    held = held.slice(-longest - 1);
  }
  if (held) yield hide(held);
}

/** Runs a command, and shows its output as it comes. The result has the end of that, with the values hidden. */
export async function execShown(
  sandbox: Sandbox,
  input: Pick<ExecInput, 'command' | 'cwd' | 'env' | 'timeoutMs' | 'signal'>,
  variables: Variables,
  onOutput: OnOutput,
): Promise<Ended> {
  const process = await unwrap(sandbox.spawn({ ...input, stdin: '' }));
  const over = new AbortController();
  let end = '';
  async function show(stream: ReadableStream<Uint8Array>): Promise<void> {
    const decoded = stream.pipeThrough(new TextDecoderStream(), { signal: over.signal });
    for await (const text of hiding(decoded, variables)) {
      end = (end + text).slice(-keptCharacters);
      onOutput(Buffer.from(text));
    }
  }
  const shown = Promise.allSettled([show(process.stdout), show(process.stderr)]);
  try {
    const { exitCode, outcome, outOfMemory } = await unwrap(process.wait());
    await Promise.race([shown, delay(drainMs, undefined, { signal: over.signal })]);
    return { exitCode, outcome, outOfMemory, stdout: end, stderr: '' };
  } finally {
    over.abort();
  }
}

import { posix } from 'node:path';
import { checkAborted, SandboxError } from '../errors/sandbox-error.ts';
import type { ExecInput, RawExecResult } from '../generated/types.ts';
import { CappedOutput } from '../streams/capped-output.ts';
import { forEachChunk } from '../streams/content.ts';
import { inScratch, quote, type Shell, tool, upload } from './shell.ts';
import { newMarker, sweepArgv } from './sweep.ts';

function launcher(input: ExecInput, markers: string[]): string {
  if (input.inheritEnv === false) throw new SandboxError('Unsupported', 'This sandbox cannot drop its environment.');
  const variables = Object.entries(input.env ?? {}).map(([name, value]) => `${name}=${value}`);
  const command = quote(input.command ?? '');
  return [
    ...(input.unsetEnv ?? []).map((name) => `unset ${quote(name)}`),
    `export ${quote(...variables, ...markers.map((marker) => `${marker}=1`))}`,
    input.argv ? `exec ${quote(...input.argv)}` : `exec "$(command -v bash || echo /bin/sh)" -c ${command}`,
  ].join('\n');
}

export const endMarked = (shell: Shell, marker: string): Promise<string> =>
  tool(shell, 'end the processes', 'exec "$@"', ...sweepArgv(marker));

/** Variables, input and output travel as files, so that no command line holds a value and no byte is lost. */
export const run = (shell: Shell, root: string, owner: string, input: ExecInput): Promise<RawExecResult> =>
  inScratch(shell, async (scratch) => {
    const { signal, timeoutMs } = input;
    const marker = newMarker();
    await upload(shell, `${scratch}/run`, launcher(input, [owner, marker]));
    await upload(shell, `${scratch}/in`, input.stdin ?? '');
    checkAborted(signal);
    const started = performance.now();
    let running = true;
    let ending: Promise<unknown> | undefined;
    // The command may not have started when the first sweep looks.
    const endAll = async (): Promise<void> => {
      do await endMarked(shell, marker);
      while (running);
    };
    const { promise: failed, reject } = Promise.withResolvers<never>();
    const end = (): void => {
      ending ??= endAll().catch(reject);
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(end, timeoutMs);
    signal?.addEventListener('abort', end);
    const script = 'ls -d "$1/" >/dev/null; cd "$1"; set +e; (sh "$2/run" <"$2/in" >"$2/out" 2>"$2/err"); echo $?';
    const cwd = posix.resolve(root, input.cwd ?? '.');
    const status = await Promise.race([failed, tool(shell, `run in ${cwd}`, script, cwd, scratch)]).finally(() => {
      running = false;
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
    });
    await Promise.race([failed, ending]);
    checkAborted(signal);
    const collect = async (name: string): Promise<CappedOutput> => {
      const output = new CappedOutput(input.maxOutputBytes ?? 16 * 2 ** 20);
      await forEachChunk((await shell.read(`${scratch}/${name}`)) ?? '', async (bytes) =>
        output.add(Buffer.from(bytes)),
      );
      return output;
    };
    const [out, err] = await Promise.all([collect('out'), collect('err')]);
    return {
      outcome: ending ? 'timedOut' : 'exited',
      exitCode: ending ? 124 : Number(status),
      truncated: out.truncated || err.truncated,
      durationMs: performance.now() - started,
      stdout: out.bytes(),
      stderr: err.bytes(),
    };
  });

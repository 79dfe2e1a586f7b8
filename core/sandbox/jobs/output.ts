import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox, SandboxProcess } from '../../support/generated/types.ts';
import { mapStream } from '../../support/streams/map.ts';

/** One output of a process. Where a detached one has outrun its log, a line says how much is missing. */
export async function* outputOf(
  sandbox: Sandbox,
  started: SandboxProcess,
  name: 'stdout' | 'stderr',
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const offsetName = `${name}Offset` as const;
  let offset = 0;
  for (let source = started; ; ) {
    if (source[offsetName] > offset) yield Buffer.from(`\n[... ${source[offsetName] - offset} bytes left out ...]\n`);
    offset = source[offsetName];
    try {
      for await (const chunk of mapStream(source[name], (bytes) => bytes, signal)) {
        offset += chunk.length;
        yield chunk;
      }
      return;
    } catch (error) {
      const isStuck = source !== started && offset === source[offsetName];
      if (isStuck || !SandboxError.isInstance(error) || error.code !== 'LimitExceeded') throw error;
    }
    source = await unwrap(sandbox.attach({ id: started.id, [offsetName]: offset, signal }));
    await source[name === 'stdout' ? 'stderr' : 'stdout'].cancel();
  }
}

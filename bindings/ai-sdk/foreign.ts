import type { Sandbox } from '../../core/index.ts';
import { quote } from '../../core/shell/quote.ts';
import type { Shell, ShellProcess } from '../../core/shell/shell.ts';
import type { HarnessSession } from './framework.ts';
import { settle } from './runtime.ts';
import { stateOf } from './session.ts';

async function spawned(session: HarnessSession, command: string): Promise<ShellProcess> {
  const child = await session.spawn({ command });
  const exit = child.wait().then(({ exitCode }) => exitCode);
  return { stdout: child.stdout, stderr: child.stderr, exit, kill: () => child.kill() };
}

function ran(session: HarnessSession, command: string): ShellProcess {
  const result = Promise.resolve(session.run({ command }));
  const output = async function* (name: 'stdout' | 'stderr'): AsyncGenerator<Uint8Array> {
    yield Buffer.from((await result)[name]);
  };
  const exit = result.then(({ exitCode }) => exitCode);
  return { stdout: ReadableStream.from(output('stdout')), stderr: ReadableStream.from(output('stderr')), exit };
}

/** Anyone's session as a sandbox. Stopping it never stops the session. */
export async function fromHarnessSession(session: HarnessSession): Promise<Sandbox> {
  const own = stateOf(session);
  if (own) return own.sandbox;
  const { borrowedSandbox } = await import('../../core/shell/borrowed.ts');
  const borrow = (buffered: boolean): ReturnType<typeof borrowedSandbox> => {
    const shell: Shell = {
      buffered,
      start: async (script) => (buffered ? ran : spawned)(session, `sh -c ${quote(script)}`),
      read: (path) => session.readFile({ path }),
      write: (path, content) => session.writeFile({ path, content }),
    };
    return borrowedSandbox(shell, 'ai-sdk', 'id' in session ? String(session.id) : undefined);
  };
  // Some sessions have no working `spawn`, and `run` is all that a workspace needs.
  return settle(borrow(false).orElse(() => borrow(true)));
}

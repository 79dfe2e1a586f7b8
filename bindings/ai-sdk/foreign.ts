import { type Access, loadBorrowed, quote, type Sandbox, type Shell, type ShellProcess } from '../../core/kit.ts';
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

/** `current` is asked each time, since a session that was stopped comes back as another object. */
export function accessTo(current: () => HarnessSession, more: Pick<Shell, 'connect'> = {}): Access {
  const shell = (buffered: boolean): Shell => ({
    ...more,
    buffered,
    start: async (script) => (buffered ? ran : spawned)(current(), `sh -c ${quote(script)}`),
    read: (path) => current().readFile({ path }),
    write: (path, content) => current().writeFile({ path, content }),
  });
  return {
    shell: () => shell(false),
    // Some sessions have no working `spawn`, and `run` is all that a workspace needs.
    fallback: shell(true),
    run: ({ cwd, signal, ...rest }) => current().run({ ...rest, workingDirectory: cwd, abortSignal: signal }),
  };
}

/** Anyone's session as a sandbox. Stopping it never stops the session. */
export async function fromHarnessSession(session: HarnessSession): Promise<Sandbox> {
  const own = stateOf(session);
  if (own) return own.sandbox;
  const { borrowedSandbox } = await loadBorrowed();
  const access = accessTo(() => session);
  return settle(borrowedSandbox(access, 'ai-sdk', 'id' in session ? String(session.id) : undefined));
}

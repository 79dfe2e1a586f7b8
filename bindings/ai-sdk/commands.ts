import { invalidInput, type Sandbox, type SandboxProcess } from '../../core/kit.ts';
import type { HarnessProcess, ToolSession } from './framework.ts';
import { settle } from './runtime.ts';

/** What `spawn` needs of the generated file, which imports this one. */
export interface Shims {
  processShim(child: SandboxProcess): HarnessProcess;
}

type SpawnOptions = Parameters<ToolSession['spawn']>[0];
type WritableProcess = HarnessProcess & { readonly stdin: WritableStream<Uint8Array> };

/** The start of an output, and the length of all of it, in UTF-16 code units. */
class Head {
  #text = '';
  length = 0;

  add(text: string, limit: number): void {
    this.#text += text.slice(0, limit - this.#text.length);
    this.length += text.length;
  }

  /** A cut may have fallen inside a character. */
  get text(): string {
    return this.#text.replace(/[\ud800-\udbff]$/, '');
  }
}

export const run =
  (sandbox: Sandbox): ToolSession['run'] =>
  async ({ command, workingDirectory: cwd, env, abortSignal: signal, maxOutputLength: limit }) => {
    const input = { command, cwd, env, signal };
    if (limit === undefined) {
      const { exitCode, stdout, stderr } = await settle(sandbox.exec(input));
      return { exitCode, stdout, stderr };
    }
    if (!Number.isSafeInteger(limit) || limit < 1)
      throw invalidInput('run', { path: ['maxOutputLength'], expected: 'a positive whole number', actual: limit });
    const heads = { stdout: new Head(), stderr: new Head() };
    const { exitCode } = await settle(
      sandbox.exec({ ...input, maxOutputBytes: 0, onOutput: ({ stream, text }) => heads[stream].add(text, limit) }),
    );
    const { stdout, stderr } = heads;
    return {
      exitCode,
      stdout: stdout.text,
      stderr: stderr.text,
      stdoutLength: stdout.length,
      stderrLength: stderr.length,
    };
  };

const inputOf = (child: SandboxProcess): WritableStream<Uint8Array> =>
  new WritableStream({
    write: (content) => settle(child.write({ content })),
    close: () => settle(child.closeStdin()),
    abort: () => settle(child.closeStdin()),
  });

export function spawn(sandbox: Sandbox, { processShim }: Shims): ToolSession['spawn'] {
  function start(options: SpawnOptions & { stdin: true }): Promise<WritableProcess>;
  function start(options: SpawnOptions): Promise<HarnessProcess>;
  async function start(options: SpawnOptions): Promise<HarnessProcess | WritableProcess> {
    const { command, workingDirectory: cwd, env, abortSignal: signal, stdin } = options;
    // Detached where that can be, since a bridge must outlive the caller that started it.
    const detached = sandbox.capabilities.detach;
    const child = await settle(sandbox.spawn({ command, cwd, env, signal, detached, stdin: stdin ? undefined : '' }));
    return stdin ? { ...processShim(child), stdin: inputOf(child) } : processShim(child);
  }
  return start;
}

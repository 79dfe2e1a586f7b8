import { Runner } from '../../machine/shell/channel/runner.ts';
import { quote, withVariables } from '../../machine/shell/quote.ts';
import type { Shell, ShellProcess } from '../../machine/shell/shell.ts';
import armour from './armour.sh.ts';

interface TextProcess {
  readonly stdout: AsyncIterable<string>;
  readonly stderr: AsyncIterable<string>;
  readonly stdin: { write(data: string): Promise<void>; end(): Promise<void> };
  wait(): Promise<number>;
}

/** A machine whose streams carry text, and so would damage bytes. */
interface TextMachine {
  exec(command: string, env?: Record<string, string>): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  readonly spawn: ((command: string) => Promise<TextProcess>) | undefined;
  /** Whether what `spawn` starts takes input. */
  readonly stdin: boolean;
}

/** As base64, this much fits in one variable. */
const pieceBytes = 48 * 1024;

/** The variables that any account has, which say nothing of a leak. */
const basic = /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TERM|TZ|LANG|LANGUAGE|LC_[A-Z]+)$/;

function pieces(bytes: Uint8Array): string[] {
  const count = Math.ceil(bytes.length / pieceBytes);
  return Array.from({ length: count }, (_, at) =>
    Buffer.from(bytes.subarray(at * pieceBytes, (at + 1) * pieceBytes)).toString('base64'),
  );
}

async function* decoded(source: AsyncIterable<string>, onEnd?: () => void): AsyncGenerator<Uint8Array> {
  let rest = '';
  for await (const chunk of source) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    if (lines.includes('.')) onEnd?.();
    yield Buffer.concat(lines.map((line) => Buffer.from(line, 'base64')));
  }
}

/** It reads at once: Node throws away what is unread of a child's output when it exits. */
const eager = (source: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> =>
  ReadableStream.from(source).pipeThrough(new TransformStream({}, { highWaterMark: 1 }));

function fromSpawned(child: TextProcess, hasStdin: boolean): ShellProcess {
  // At once, since some providers never answer a `wait` that comes after the exit.
  const exit = child.wait();
  let ended = !hasStdin;
  const end = (): void => {
    if (!ended) child.stdin.end().catch(() => {});
    ended = true;
  };
  const write = async (chunk: Uint8Array): Promise<void> => {
    for (const piece of pieces(chunk)) {
      if (ended) throw new Error('The input is closed.');
      await child.stdin.write(`${piece}:\n`);
    }
  };
  const stdin = hasStdin ? new WritableStream({ write, close: end }) : undefined;
  return { stdin, stdout: eager(decoded(child.stdout, end)), stderr: eager(decoded(child.stderr)), exit, kill: end };
}

function fromFinished(result: ReturnType<TextMachine['exec']>): ShellProcess {
  const output = async function* (name: 'stdout' | 'stderr'): AsyncGenerator<string> {
    yield (await result)[name];
  };
  const exit = result.then(({ exitCode }) => exitCode);
  return { stdout: eager(decoded(output('stdout'))), stderr: eager(decoded(output('stderr'))), exit };
}

function armoured({ exec, spawn, stdin }: TextMachine, prefix: string): Shell {
  const hasStdin = stdin && spawn !== undefined;
  // Content travels in a variable, since the provider's file calls may mean other paths than its shell does.
  const write: Shell['write'] = async (path, content) => {
    const step = async (script: string, piece = ''): Promise<void> => {
      const { exitCode, stderr } = await exec(`sh -c ${quote(script, 'sandbay', path)}`, { SANDBAY_PIECE: piece });
      if (exitCode !== 0) throw new Error(stderr.trim());
    };
    await step(': >"$1"');
    for await (const chunk of content)
      for (const piece of pieces(chunk)) await step('echo "$SANDBAY_PIECE" | base64 -d >>"$1"', piece);
  };
  return {
    stdin: hasStdin,
    buffered: spawn === undefined,
    ...(!hasStdin && { write }),
    start: async (script) => {
      const last = hasStdin ? `decode 2>/dev/null | run ${prefix} sh -c "$1"` : `run ${prefix} sh -c "$1" </dev/null`;
      const command = `sh -c ${quote(withVariables({ sandbay_piece_bytes: pieceBytes }, armour + last), 'sandbay', script)}`;
      return spawn ? fromSpawned(await spawn(command), hasStdin) : fromFinished(exec(command));
    },
  };
}

/** Exact bytes over text, in base64. A machine that inherits the caller's variables is left only the basic ones. */
export async function textShell(machine: TextMachine): Promise<Shell> {
  const shell = armoured(machine, '');
  const runner = new Runner(shell, new AbortController().signal);
  const rows = (await runner.run({ action: 'read the environment', script: 'env' })).split('\n');
  const own = Object.entries(process.env).filter(([name]) => !basic.test(name));
  const inherited = own.filter(([name, value]) => rows.includes(`${name}=${value}`));
  if (inherited.length * 2 <= own.length) return shell;
  const kept = Object.keys(process.env).filter((name) => basic.test(name));
  return armoured(machine, `env -i ${kept.map((name) => `\${${name}+"${name}=$${name}"}`).join(' ')}`);
}

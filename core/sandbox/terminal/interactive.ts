import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import type { ResizeTerminalInput, Sandbox, StartTerminalInput } from '../../support/generated/types.ts';

export type Size = Pick<ResizeTerminalInput, 'columns' | 'rows'>;

/** A person's side of a terminal. */
export interface Screen {
  readonly keys: AsyncIterable<Uint8Array>;
  size(): Size;
  onResize(listener: () => void): void;
  show(bytes: Uint8Array): Fallible<void>;
}

/** The user's own shell where the sandbox has it. */
export const interactiveShell = [
  '/bin/sh',
  '-c',
  'for shell in "$SHELL" bash sh; do command -v "$shell" >/dev/null && exec "$shell"; done',
];

/** Joins a screen to a new terminal until its command ends, and gives the exit code. Aborting hangs up. */
export const runInteractively = (sandbox: Sandbox, input: StartTerminalInput, screen: Screen): Fallible<number> =>
  attempt(async () => {
    const unread = { yieldTimeMs: 0, maxOutputTokens: 0 };
    const started = screen.size();
    // The person's terminal answers, with what it really can do.
    const { id } = await unwrap(sandbox.startTerminal({ ...input, ...started, ...unread, answerQueries: false }));
    // These three fail only once the terminal or the connection is gone, which the output reports.
    const resize = (): void => void sandbox.resizeTerminal({ id, ...screen.size() });
    const hangUp = (): void => void sandbox.terminateTerminal({ id });
    const type = async (): Promise<void> => {
      for await (const content of screen.keys) await unwrap(sandbox.writeTerminal({ id, content, ...unread }));
    };

    const output = await unwrap(sandbox.streamTerminal({ id }));
    screen.onResize(resize);
    if (screen.size().columns !== started.columns || screen.size().rows !== started.rows) resize();
    if (input.signal?.aborted) hangUp();
    input.signal?.addEventListener('abort', hangUp);
    void attempt(type);
    for await (const bytes of output) await unwrap(screen.show(bytes));
    for (;;) {
      const { exitCode } = await unwrap(sandbox.readTerminal({ id, maxOutputTokens: 0 }));
      if (exitCode !== undefined) return exitCode;
    }
  });

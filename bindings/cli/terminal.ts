import { fstatSync, statSync, writeFileSync } from 'node:fs';
import { constants, devNull } from 'node:os';
import { Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { isatty } from 'node:tty';
import {
  attempt,
  type Content,
  escapeControls,
  escapeJson,
  escapeMessage,
  escapeOutput,
  escapeText,
  type Fallible,
  splitBegunCode,
  writeChunk,
} from '../../core/command-kit.ts';

const progressDelayMs = 400;
/** npm passes on a Ctrl-C that the terminal has already sent, so a repeat this soon is the same one. */
const echoMs = 1000;

let progressTimer: NodeJS.Timeout | undefined;
let progressShown = false;
/** The terminal on which a program may have left a colour set, which could hide what follows. */
let coloured: Writable | undefined;

/** Names a step on a terminal if it takes long. Without a label, it only clears the last one. */
export function progress(label?: string): void {
  clearInterval(progressTimer);
  if (progressShown) process.stderr.write('\r\x1b[K');
  progressShown = false;
  coloured?.write('\x1b[0m');
  coloured = undefined;
  if (label === undefined || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
  const began = performance.now();
  progressTimer = setInterval(() => {
    progressShown = true;
    process.stderr.write(`\r\x1b[K${escapeControls(label)}… ${Math.round((performance.now() - began) / 1000)}s`);
  }, progressDelayMs).unref();
}

export function tell(message: string): void {
  progress();
  // While a shell has the terminal, a line feed does not go back to the first column.
  const newline = isatty(0) && isatty(2) && process.stdin.isRaw ? '\r\n' : '\n';
  process.stderr.write(`sandbay: ${escapeMessage(message)}\n`.replaceAll('\n', newline));
}

/** Where a program's output goes: to a pipe or a file as it is, and to a terminal with no more than its colours. */
export function programOutput(stream: NodeJS.WriteStream): Writable {
  if (!stream.isTTY) return stream;
  const decoder = new StringDecoder();
  let held = '';
  const write = (chunk: Buffer, _encoding: unknown, done: (error?: Error | null) => void): void => {
    const [whole, begun] = splitBegunCode(held + decoder.write(chunk));
    held = begun;
    const text = escapeOutput(whole);
    if (text.includes('\x1b')) coloured = stream;
    stream.write(text, done);
  };
  // Each write reports its own failure.
  return new Writable({ write }).on('error', () => {});
}

const stdoutDecoder = new StringDecoder();

/** A pipe or a file gets the exact bytes, and a terminal gets control codes escaped. */
export function print(content: string | Uint8Array): Fallible<void> {
  progress();
  const exact = typeof content === 'string' ? Buffer.from(content) : content;
  return printExactly(isatty(1) ? Buffer.from(escapeText(stdoutDecoder.write(exact))) : exact);
}

export function printExactly(bytes: Uint8Array): Fallible<void> {
  // On a file, `process.stdout` takes the short write of a full disk for a whole one.
  const write = async (): Promise<void> =>
    fstatSync(1).isFile() ? writeFileSync(1, bytes) : writeChunk(process.stdout, bytes);
  return attempt(write, 'write to stdout');
}

export const printJson = (value: unknown): Fallible<void> => print(`${escapeJson(JSON.stringify(value))}\n`);

/**
 * A terminal is not passed on: the command has no terminal of its own, and would wait unseen. Nor is `/dev/null`,
 * which Node also puts in place of a closed stdin: it would arrive as a pipe, and `rg` would search that.
 */
export function input(): Content {
  const stdin = fstatSync(0);
  const isNull = stdin.isCharacterDevice() && stdin.rdev === statSync(devNull).rdev;
  return isNull || isatty(0) ? '' : process.stdin;
}

export interface Interrupts {
  /** Its reason is the signal's name. */
  readonly signal: AbortSignal;
  /** 128 + the signal's number, once there has been one. */
  exitCode?: number;
}

/** The first signal is the caller's to act on. A later one leaves at once. */
export function catchInterrupts(beforeLeaving?: () => void): Interrupts {
  const controller = new AbortController();
  const interrupts: Interrupts = { signal: controller.signal };
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      firstAt ??= performance.now();
      interrupts.exitCode ??= 128 + constants.signals[name];
      controller.abort(name);
      if (performance.now() - firstAt < echoMs) return;
      beforeLeaving?.();
      process.exit(interrupts.exitCode);
    });
  }
  return interrupts;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function columns(cells: readonly (readonly string[])[], indent = ''): string {
  const rows = cells.map((row) => row.map(escapeControls));
  const width = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  const line = (row: readonly string[]): string => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ');
  return rows.map((row) => `${indent}${line(row).trimEnd()}\n`).join('');
}

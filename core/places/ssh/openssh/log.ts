import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

const keptLines = 200;

/** OpenSSH doubles a backslash, and writes each byte beyond ASCII in octal. Control codes stay as it wrote them. */
const unescaped = (line: string): string =>
  line.replace(/\\\\|(?:\\[23][0-7]{2})+/g, (escapes) => {
    if (escapes === '\\\\') return '\\';
    const bytes = escapes.match(/\d+/g)?.map((octal) => Number.parseInt(octal, 8));
    const text = Buffer.from(bytes ?? []).toString();
    return /\p{Cc}/u.test(text) ? escapes : text;
  });

/** What OpenSSH's client writes on stderr, which is its only account of a failure. */
export class Log extends EventEmitter<{ line: [string] }> {
  /** The latest ones. */
  readonly lines: string[] = [];

  constructor(input: Readable) {
    super();
    this.setMaxListeners(0);
    createInterface({ input }).on('line', (line) => {
      if (this.lines.push(unescaped(line.slice(0, 4000))) > keptLines) this.lines.shift();
      this.emit('line', line);
    });
  }

  /** The groups of each line that matches. */
  all(pattern: RegExp): string[][] {
    return this.lines.map((line) => pattern.exec(line)?.slice(1)).filter((groups) => groups !== undefined);
  }

  /** Its last words, as a sentence's end. Lines for debugging are left out, since they hold the config's commands. */
  complaint(otherwise: string, most = 5): string {
    const chatter =
      /^(debug\d: |OpenSSH_|Authenticated to |Transferred: |Bytes per second|Killed by signal|no such identity|Warning: Permanently added|\s*$)/;
    const said = this.lines.filter((line) => !chatter.test(line));
    return (said.slice(-most).join(' ') || otherwise).replace(/\.?\s*$/, '.');
  }
}

import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { checked } from '../../support/validation/explain.ts';
import type { Check } from '../../support/validation/is.ts';

export const sendLine = (socket: Duplex, message: object): boolean => socket.write(`${JSON.stringify(message)}\n`);

/** The lines of a socket, until it closes for whatever reason. */
export function linesOf(socket: Duplex): AsyncIterator<string, unknown> {
  const lines = createInterface({ input: socket });
  socket.on('error', () => {}).once('close', () => lines.close());
  return lines.on('error', () => {})[Symbol.asyncIterator]();
}

export function parseLine<T>(check: Check<T>, line: string): T {
  let message: unknown;
  try {
    message = JSON.parse(line);
  } catch {
    // The parser's message would quote the line, which can hold a secret.
    throw new Error('A message between the caller and the gateway was cut short.');
  }
  return checked(check, message, 'a message between the caller and the gateway');
}

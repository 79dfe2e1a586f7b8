import { WholeSequences } from './sequences.ts';

const controlQueries = [
  '[=>]?0?c', // device attributes
  '\\??[\\d;]+n', // status, and the cursor's position
  '\\??\\d+\\$p', // a mode
  '\\?u|\\?\\d+m', // the keyboard
  '>0?q', // the terminal's name
  '(?:1[13-689]|2[01])(?:;\\d+)?t', // the window
  '\\?[\\d;]*S', // graphics
];
const stringQueries = [
  '\\](?:4|5|1\\d|52);(?:[^\\x07\\x1b]*;)?\\?', // colours, and the clipboard
  'P[$+]q[^\\x07\\x1b]*', // settings and terminfo
  '_G(?:[^\\x07\\x1b;]*,)?a=q[^\\x07\\x1b]*', // kitty's graphics
];
const queries = new RegExp(
  `\\x1b(?:Z|\\[(?:${controlQueries.join('|')})|(?:${stringQueries.join('|')})(?:\\x07|\\x1b\\\\))`,
  'g',
);

/** An attached terminal never hears a query, so the one answer is the emulator's, whoever comes and goes. */
export const withoutQueries = (text: string): string => text.replace(queries, '');

export const hasQuery = (text: string): boolean => text.search(queries) >= 0;

/** The same for a terminal's bytes. It reads no further ahead than its own reader. */
export function streamWithoutQueries(source: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = source.getReader();
  const sequences = new WholeSequences('latin1');
  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    for (;;) {
      const { value } = await reader.read();
      const text = value ? withoutQueries(sequences.add(value)) : sequences.release();
      if (text !== '') controller.enqueue(Buffer.from(text, 'latin1'));
      if (!value) return controller.close();
      if (text !== '') return;
    }
  }
  return new ReadableStream({ pull, cancel: (reason) => reader.cancel(reason) }, { highWaterMark: 0 });
}

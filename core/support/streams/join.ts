import { Duplex, type Readable, type Writable } from 'node:stream';

/** Unlike `Duplex.from`, this outlives an end that stops reading, so that its last output still arrives. */
export function joinStreams(input: Readable, output: Writable, onDestroy: () => void): Duplex {
  const joined = new Duplex({
    read: () => input.resume(),
    writev: (chunks, done) => {
      output.cork();
      for (const [index, { chunk }] of chunks.entries())
        output.write(chunk, index === chunks.length - 1 ? () => done() : undefined);
      output.uncork();
    },
    final: (done) => void output.end(() => done()),
    destroy: (error, done) => {
      onDestroy();
      done(error);
    },
  });
  output.on('error', () => {});
  input.on('error', () => joined.destroy()).on('end', () => joined.push(null));
  input.on('data', (chunk) => joined.destroyed || joined.push(chunk) || input.pause());
  return joined;
}

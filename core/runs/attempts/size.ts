import type { Size } from './types.ts';

/** Gives the start of each line, however long the line is. */
async function* lineStarts(patch: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  let begun = '';
  for await (const chunk of patch) {
    const lines = (begun + Buffer.from(chunk).toString('latin1')).split('\n');
    begun = lines.pop()?.slice(0, 32) ?? '';
    yield lines;
  }
}

/** Counts the lines of a patch as it streams by. */
export async function countLines(patch: AsyncIterable<Uint8Array>): Promise<Omit<Size, 'files'>> {
  const counts = { insertions: 0, deletions: 0, binaryLines: 0 };
  let part: 'head' | 'text' | 'binary' = 'head';
  for await (const lines of lineStarts(patch)) {
    for (const line of lines) {
      if (line.startsWith('diff --git ')) part = 'head';
      else if (part === 'binary') counts.binaryLines += 1;
      else if (line.startsWith('@@ ')) part = 'text';
      else if (line === 'GIT binary patch') part = 'binary';
      else if (part === 'text' && line.startsWith('+')) counts.insertions += 1;
      else if (part === 'text' && line.startsWith('-')) counts.deletions += 1;
    }
  }
  return counts;
}

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from '../../workspace/sources/git.ts';
import type { Site } from './site.ts';

export interface Sides {
  readonly yours: Buffer;
  readonly base: Buffer;
  readonly agent: Buffer;
}

/** As git decides it. */
const isBinary = (content: Buffer): boolean => content.subarray(0, 8000).includes(0);

/** Gives nothing for files that git cannot merge. `favour` settles conflicts for `yours`. */
export async function mergeText(
  { repository, scratch }: Site,
  { yours, base, agent }: Sides,
  favour = false,
): Promise<{ content: Buffer; clean: boolean } | undefined> {
  const sides = Object.entries({ yours, base, agent });
  if (sides.some(([, content]) => isBinary(content))) return undefined;
  await Promise.all(sides.map(([side, content]) => writeFile(join(scratch, side), content)));
  const labels = sides.flatMap(([side]) => ['-L', side]);
  const files = sides.map(([side]) => join(scratch, side));
  const { exitCode = 128 } = await git(repository, ['merge-file', ...(favour ? ['--ours'] : []), ...labels, ...files]);
  // Below 128 it counts the conflicts.
  return exitCode < 128 ? { content: await readFile(join(scratch, 'yours')), clean: exitCode === 0 } : undefined;
}

/** The ending of all its lines, if they agree. */
function endingOf(content: Buffer): string | undefined {
  if (isBinary(content)) return undefined;
  let [crlf, lf] = [false, false];
  for (let at = content.indexOf(10); at >= 0; at = content.indexOf(10, at + 1)) {
    if (content[at - 1] === 13) crlf = true;
    else lf = true;
  }
  if (crlf === lf) return undefined;
  return crlf ? '\r\n' : '\n';
}

/** Gives the other sides the user's line endings, so that a file saved with others does not conflict in every line. */
export function withYourEndings(sides: Sides): Sides {
  const { yours, base, agent } = sides;
  const [wanted, found] = [endingOf(yours), endingOf(base.length > 0 ? base : agent)];
  if (!wanted || !found || wanted === found || isBinary(agent)) return sides;
  const convert = (content: Buffer): Buffer =>
    Buffer.from(content.toString('latin1').replaceAll(/\r?\n/g, wanted), 'latin1');
  return { yours, base: convert(base), agent: convert(agent) };
}

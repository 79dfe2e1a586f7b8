import { withVariables } from '../../machine/shell/quote.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ExecResult } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import searching from './grep.sh.ts';
import { runOnPaths } from './helper.ts';
import type { Patterns } from './pattern.ts';

export const most = { lines: 500, files: 200, lineLength: 500 };

export interface Search extends Patterns {
  /** Those that both programs know. */
  readonly options: readonly string[];
  /** The patterns are of bytes, and not of UTF-8. */
  readonly bytes?: true;
}

/** The files that may match. */
export interface Matching {
  readonly paths: readonly string[];
  readonly stderr: string;
  /** The program took each byte for a character, as BusyBox's grep does. */
  readonly onlyBytes: boolean;
}

export interface Candidates {
  readonly matching: Matching;
  /** Files that `wideMark` has found. One in UTF-16 that may match is here, or else in `matching`. */
  readonly marked: readonly string[];
}

/** Finds the files in UTF-16, so that they can be named. Some binary files match too. */
export const wideMark: Search = {
  ripgrep: String.raw`(?-u)^(\xff\xfe|\xfe\xff)`,
  posix: String.raw`^(\0377\0376|\0376\0377)`,
  options: [],
  bytes: true,
};

const exitCodes = { bad_pattern: 3, only_bytes: 4 };
const script = withVariables(
  { ...exitCodes, most_bytes: most.lineLength * 4 + 8, most_lines: most.lines + 1 },
  searching,
);

const argumentsFor = ({ ripgrep, posix, options }: Search): string[] => [ripgrep, posix, ...options];

function linesOf({ exitCode, stdout, stderr }: ExecResult): string[] {
  if (exitCode !== exitCodes.bad_pattern) return stdout.split('\n').slice(0, -1);
  const why = stderr.includes('collation')
    ? 'this sandbox’s grep takes no such wide range beyond ASCII. [^\\t -~] matches all that is beyond ASCII.'
    : stderr.trim();
  throw new SandboxError('InvalidInput', `Cannot search for that pattern: ${why}`);
}

export async function matchingAmong(call: Call, paths: readonly string[], search: Search): Promise<Matching> {
  if (paths.length === 0) return { paths, stderr: '', onlyBytes: false };
  const result = await runOnPaths(call, script, paths, [search.bytes ? 'bytes' : 'names', ...argumentsFor(search)]);
  const matching = new Set(linesOf(result));
  return {
    paths: paths.filter((path) =>
      path.includes('\n') ? result.stdout.includes(`./${path}\n`) : matching.has(`./${path}`),
    ),
    stderr: result.stderr,
    onlyBytes: result.exitCode === exitCodes.only_bytes,
  };
}

/** The matches as `path:line:text`, with their context. */
export async function matchingLines(
  call: Call,
  paths: readonly string[],
  search: Search,
  context: number,
): Promise<string[]> {
  if (paths.length === 0) return [];
  const args = ['matches', ...argumentsFor(search), ...(context > 0 ? ['-C', `${context}`] : [])];
  return linesOf(await runOnPaths(call, script, paths, args)).map((line) => line.replace(/^\.\//, ''));
}

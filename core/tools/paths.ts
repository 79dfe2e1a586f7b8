import { posix } from 'node:path';
import { unwrap, whenMissing } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { CodingToolsOptions, FileStat, Sandbox } from '../support/generated/types.ts';
import { isWithin } from '../support/paths.ts';
import type { Call } from './call.ts';
import { nearNames, spelledOut } from './near-names.ts';

interface Resolved {
  /** Absolute, with no link in it. */
  readonly path: string;
  /** The parts of it that do not exist, outermost first. The last is the path itself. */
  readonly missing: readonly string[];
}

/** A path that has passed the confinement check. */
export interface Located extends Resolved {
  /** How results and messages name it. */
  readonly name: string;
}

export const rootOf = (
  sandbox: Sandbox,
  { checkout, root = '.' }: Pick<CodingToolsOptions, 'checkout' | 'root'>,
): string => posix.resolve(checkout?.directory ?? sandbox.root, root);

/** Relative to the root, and quoted if it would not read as one line. */
export function shown(root: string, path: string): string {
  const relative = posix.relative(root, path) || '.';
  return /\p{Cc}/u.test(relative) ? JSON.stringify(relative) : relative;
}

/** Describes what is at a path, without following a link. */
export const entryAt = ({ sandbox, signal }: Call, path: string): Promise<FileStat | undefined> =>
  unwrap(sandbox.stat({ path, follow: false, signal }).orElse(whenMissing(undefined)));

/** The sandbox resolves the path as it is written, since `link/..` is not where it seems to be. */
async function resolve(call: Call, path: string, follow = true): Promise<Resolved> {
  const name = posix.basename(path);
  const isName = !['', '.', '..'].includes(name);
  if (follow || !isName) {
    const real = await call.sandbox.realpath({ path, signal: call.signal });
    if (real.isOk()) return { path: real.value, missing: [] };
    if (real.error.code !== 'NotFound' || !isName) throw real.error;
  }
  const [entry, parent] = await Promise.all([entryAt(call, path), resolve(call, posix.dirname(path))]);
  const resolved = posix.join(parent.path, name);
  if (follow && entry?.type === 'symlink') {
    // A write through it could land anywhere.
    throw new SandboxError('NotFound', `${path} is a link to something that does not exist. Name the file itself.`);
  }
  return { path: resolved, missing: entry ? [] : [...parent.missing, resolved] };
}

/** One round trip for a path that exists. Without `follow`, a link at its end stands for itself. */
export async function locate(call: Call, given: string, follow = true): Promise<Located> {
  // Taken as it is, it would make a directory named ~, which invites `rm -r ~`.
  if (/^~(\/|$)/.test(given)) {
    throw new SandboxError(
      'InvalidInput',
      `File tools do not expand the ~ in ${given}. Give a path inside ${call.root}.`,
    );
  }
  const written = posix.isAbsolute(given) ? given : `${call.root}/${given}`;
  const [root, resolved] = await Promise.all([call.realRoot(), resolve(call, written, follow)]);
  if (isWithin(resolved.path, root)) return { ...resolved, name: shown(root, resolved.path) };
  const how = isWithin(posix.normalize(written), call.root) ? 'leads through a link to a place' : 'is';
  const message = `${given} ${how} outside the project root, ${call.root}. File tools work only inside it.`;
  throw new SandboxError('PermissionDenied', message, { details: { path: given } });
}

/** Names what is there instead, where a part of the path nearly matches. */
export async function notFound(call: Call, { path, name, missing: [first = path] }: Located): Promise<SandboxError> {
  const directory = posix.dirname(first);
  const entries = await call.sandbox.listDirectory({ path: directory, signal: call.signal }).unwrapOr([]);
  const names = entries.map((entry) => entry.name);
  const root = await call.realRoot();
  const near = nearNames(posix.basename(first), names).map((one) => posix.relative(root, `${directory}/${one}`));
  const advice =
    near.length > 0
      ? `Did you mean ${first === path ? '' : 'a path in '}${near.map(spelledOut).join(' or ')}?`
      : 'Find the right path with list_files.';
  return new SandboxError('NotFound', `${name} does not exist. ${advice}`);
}

export async function locateExisting(call: Call, given: string): Promise<Located> {
  const located = await locate(call, given);
  if (located.missing.length > 0) throw await notFound(call, located);
  return located;
}

/** The programs that own these run what is in them, so a write there would be a command that nobody approved. */
export const privateDirectories: readonly string[] = ['.git', '.sandbay'];

export async function locateForWriting(call: Call, given: string, follow = true): Promise<Located> {
  const located = await locate(call, given, follow);
  if (given.endsWith('/')) throw new SandboxError('IsDirectory', `${given} names a directory. Give a file's path.`);
  // `.git` may itself be a link, and some file systems ignore letter case.
  const written = posix.relative(call.root, posix.resolve(call.root, given));
  const parts = `${posix.relative(await call.realRoot(), located.path)}/${written}`.toLowerCase().split('/');
  const owner = privateDirectories.find((name) => parts.includes(name));
  if (owner === undefined) return located;
  const advice = owner === '.git' ? 'Run git with bash instead.' : 'It holds the sandbox’s own records.';
  const message = `${given} is part of ${owner}, which file tools do not change. ${advice}`;
  throw new SandboxError('PermissionDenied', message, { details: { path: given } });
}

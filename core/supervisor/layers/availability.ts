import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { IsolationProblem } from '../../support/generated/types.ts';
import { findBubblewrap } from '../confine/availability.ts';
import { runProgram } from '../copies/tools.ts';
import { removeTree } from '../store/remove-tree.ts';
import { makeStacks } from './claims.ts';
import { amongOverlays } from './namespace.ts';
import trial from './try.sh.ts';

const nearest = (path: string): string => (existsSync(path) ? path : nearest(dirname(path)));

/** What went wrong, if anything did. */
async function tryOverlays(bubblewrap: string, store: string): Promise<string | undefined> {
  const directory = join(await realpath(nearest(store)), `.new-${randomUUID()}`);
  try {
    await makeStacks(directory);
    const { succeeded, complaint } = await runProgram(
      amongOverlays(bubblewrap, directory, trial, [bubblewrap]),
      undefined,
    );
    return succeeded ? undefined : complaint;
  } finally {
    await removeTree(directory);
  }
}

/** Tries overlays on the file system of a store, which need not exist. Gives `undefined` where they work. */
export async function checkLayers(store: string): Promise<IsolationProblem | undefined> {
  const bubblewrap = findBubblewrap([]);
  if (typeof bubblewrap !== 'string') return bubblewrap;
  const complaint = await tryOverlays(bubblewrap, store).catch(messageOf);
  if (complaint === undefined) return undefined;
  return {
    problem: `Overlays do not work in ${store}: ${complaint.split('\n')[0]?.replace(/\.$/, '')}.`,
    remedy:
      'They need Linux 5.11 or later, util-linux, user namespaces that can be nested, and a `directory` on a local file system such as ext4, XFS or Btrfs, not on NFS or another overlay. Or leave out `storage`.',
  };
}

const proven = new Set<string>();

export async function requireLayers(store: string): Promise<void> {
  const found = proven.has(store) ? undefined : await checkLayers(store);
  if (found) throw new SandboxError('Unavailable', `Cannot use layered storage. ${found.problem} ${found.remedy}`);
  proven.add(store);
}

/** The error for a jail that did not start, if start.sh has told why. */
export function mountFailure(output: string): SandboxError | undefined {
  const [, why] = /^sandbay-layers: (.*)/.exec(output) ?? [];
  if (why === undefined) return undefined;
  const code = /disk is full|No space left|quota exceeded/.test(why) ? 'LimitExceeded' : 'Unavailable';
  return new SandboxError(code, `Cannot mount the sandbox’s files: ${why}`);
}

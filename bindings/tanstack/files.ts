import { posix } from 'node:path';
import type { Sandbox } from '../../core/index.ts';
import { subscribe } from '../../core/sandbox/subscribe.ts';
import { writeUntracked } from '../../core/workspace/git/untracked.ts';
import type { HandleFs } from './framework.ts';
import { settle, toPath } from './runtime.ts';

/** What adapters leave in the workspace: a marker, and for the length of a run the tool bridge's token. */
const frameworkFile = /(?:^|\/)(\.tanstack-(?:projected|mcp-bridge)-)[^/]*$/;

export const fsWrite =
  (sandbox: Sandbox): HandleFs['write'] =>
  (path, content) => {
    const file = { path: toPath(path), content };
    const prefix = frameworkFile.exec(path)?.[1];
    return settle(prefix ? writeUntracked(sandbox, { ...file, pattern: `${prefix}*` }) : sandbox.writeFile(file));
  };

export const fsList =
  (sandbox: Sandbox): HandleFs['list'] =>
  async (path) =>
    (await settle(sandbox.listDirectory({ path: toPath(path) }))).map(({ name, type }) => ({
      name,
      path: posix.join(path, name),
      type: type === 'directory' ? 'dir' : 'file',
    }));

/** Left out where there are no events, so that TanStack polls. Event types are those of Node's `fs.watch`. */
export function fsWatch(sandbox: Sandbox): HandleFs['watch'] {
  if (!sandbox.capabilities.watch) return undefined;
  return (path, onEvent) =>
    settle(
      subscribe(sandbox, toPath(path), ({ type, path: below }) =>
        onEvent({ type: type === 'update' ? 'change' : 'rename', path: posix.join(path, below) }),
      ),
    );
}

import { posix } from 'node:path';
import {
  type Content,
  type Fallible,
  ignore,
  messageOf,
  type Sandbox,
  SandboxError,
  warn,
  writeUntracked,
} from '../../core/kit.ts';
import type { HandleFs } from './framework.ts';
import { settle, toPath } from './runtime.ts';

/** What adapters leave in the workspace: a marker, and for the length of a run the tool bridge's token. */
const frameworkFile = /(?:^|\/)(\.tanstack-(?:projected|mcp-bridge)-)[^/]*$/;

export function fsWrite(sandbox: Sandbox, file: { path: string; content: Content }): Fallible<void> {
  const prefix = frameworkFile.exec(file.path)?.[1];
  return prefix ? writeUntracked(sandbox, { ...file, pattern: `${prefix}*` }) : sandbox.writeFile(file);
}

export const fsList =
  (sandbox: Sandbox): HandleFs['list'] =>
  async (path) =>
    (await settle(sandbox.listDirectory({ path: toPath(path) }))).map(({ name, type }) => ({
      name,
      path: posix.join(path, name),
      type: type === 'directory' ? 'dir' : 'file',
    }));

/** Event types are those of Node's `fs.watch`. */
export const fsWatch =
  (sandbox: Sandbox): HandleFs['watch'] =>
  async (path, onEvent) => {
    const top = posix.resolve(sandbox.root, toPath(path));
    const reader = (await settle(sandbox.watch({ path: toPath(path), recursive: true }))).getReader();
    // A listener has no way to hear of a failure, and a watch must not end unnoticed.
    const report = (error: unknown): void => {
      if (SandboxError.isInstance(error) && error.code === 'Closed') return;
      warn(`Watching ${top}: ${messageOf(error)}`, 'SANDBAY_WATCH');
    };
    const deliver = async (): Promise<void> => {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        const type = next.value.type === 'update' ? 'change' : 'rename';
        try {
          onEvent({ type, path: posix.join(path, posix.relative(top, next.value.path)) });
        } catch (error) {
          report(error);
        }
      }
    };
    deliver().catch(report);
    return { stop: () => reader.cancel().catch(ignore) };
  };

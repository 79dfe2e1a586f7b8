import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content, SpawnInput } from '../../../support/generated/types.ts';
import { forEachChunk } from '../../../support/streams/content.ts';

const digest = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

/** Stored keys are found by this, so it must never change. */
export const idForKey = (key: string): string => `key-${digest(JSON.stringify(key)).slice(0, 40)}`;

/** Tells a repeat from another command, and must never change either. Variables are no part of it: they are secret. */
export function requestDigest(root: string, input: SpawnInput, stdin: Uint8Array | undefined): string {
  const cwd = posix.relative(root, posix.resolve(root, input.cwd ?? '.'));
  return digest(JSON.stringify([input.command, input.argv, cwd, input.timeoutMs, stdin && digest(stdin)]));
}

/** A caller that dies while it sends the input must not use the key up, so all of it comes first. */
export async function wholeInput(content: Content, signal: AbortSignal | undefined): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const add = async (chunk: Uint8Array): Promise<void> => {
    size += chunk.length;
    if (size > limits.keyedInputBytes) {
      const message = `With a \`key\`, \`stdin\` must be at most ${limits.keyedInputBytes} bytes. Write it to a file first.`;
      throw new SandboxError('LimitExceeded', message);
    }
    chunks.push(chunk);
  };
  await forEachChunk(content, add, signal);
  return Buffer.concat(chunks);
}

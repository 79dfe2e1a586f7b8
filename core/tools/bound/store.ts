import { posix } from 'node:path';
import { unwrap } from '../../support/errors/result.ts';
import type { BoundToolOutputOptions, Sandbox } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { locate, rootOf } from '../paths.ts';

/** Saves a text, and gives the path that `read_file` finds it by. */
export type Save = (text: string) => Promise<string>;

const dayMs = 86_400_000;
const saveTimeoutMs = 30_000;
const savedName = /^sandbay-output-(\d{13})-[0-9a-f]{8}\.txt$/;
const ignoreRules = '/.gitignore\n/sandbay-output-*.txt\n';

/** The age is in the name, which only this module gives. */
async function removeExpired({ sandbox, signal }: Call, directory: string, days: number): Promise<void> {
  const entries = await sandbox.listDirectory({ path: directory, signal }).unwrapOr([]);
  const expired = entries.filter(
    ({ name, type }) => type === 'file' && Number(savedName.exec(name)?.[1]) < Date.now() - days * dayMs,
  );
  await Promise.all(expired.map(({ name }) => sandbox.remove({ path: posix.join(directory, name), signal })));
}

export function outputStore(sandbox: Sandbox, options: BoundToolOutputOptions): Save {
  const { checkout, directory = '.sandbay/tool-output', retentionDays = 7 } = options;
  const root = rootOf(sandbox, options);
  let real: string | undefined;

  return async (content) => {
    const signal = AbortSignal.timeout(saveTimeoutMs);
    const realRoot = async (): Promise<string> => (real ??= await unwrap(sandbox.realpath({ path: root, signal })));
    const call: Call = { tool: 'boundToolOutput', sandbox, root, realRoot, hooks: [], queues: new Map(), signal };
    const place = await locate(call, directory);
    const name = `sandbay-output-${Date.now()}-${crypto.randomUUID().slice(0, 8)}.txt`;
    const path = posix.join(place.path, name);
    // It keeps the files out of `git status` and searches. A directory that has rules of its own keeps those.
    const ignoring = await sandbox.writeFile({
      path: posix.join(place.path, '.gitignore'),
      content: ignoreRules,
      strategy: 'create',
      signal,
    });
    if (ignoring.isErr() && ignoring.error.code !== 'AlreadyExists') throw ignoring.error;
    const shownPath = posix.join(place.name, name);
    await Promise.all([
      unwrap(
        checkout
          ? checkout.writeLocalFile({ path: posix.join(root, shownPath), content, signal })
          : sandbox.writeFile({ path, content, signal }),
      ),
      removeExpired(call, place.path, retentionDays),
    ]);
    return shownPath;
  };
}

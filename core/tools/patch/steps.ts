import { attempt, unwrap, whenMissing } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Call } from '../call.ts';
import { rewrite, untilDone } from '../files/rewrite.ts';
import { contentOf, readTextFile, type TextFile } from '../files/text-file.ts';
import { entryAt, type Located } from '../paths.ts';
import { applyHunks } from './hunks.ts';
import type { Hunk } from './parse.ts';
import type { Step } from './transaction.ts';

export const taken = (name: string): SandboxError =>
  new SandboxError('AlreadyExists', `${name} exists already. Update it, or delete it earlier in the patch.`);

/** Undoing a step must not undo what another process has written since. */
async function checkUntouched({ sandbox }: Call, { path, name }: Located, written: Buffer): Promise<void> {
  const now = await unwrap(sandbox.readFile({ path, length: written.length + 1 }));
  if (!written.equals(now)) throw new SandboxError('AlreadyExists', `Something else has changed ${name}.`);
}

export function adding(call: Call, target: Located, content: string): Step {
  const { sandbox, signal } = call;
  const { path, name } = target;
  const add = async (isFirst: boolean): Promise<true | undefined> => {
    if (!isFirst && (await entryAt(call, path))) throw taken(name);
    return (await rewrite(sandbox, { path, before: undefined, after: content })) || undefined;
  };
  return {
    name,
    apply: () => attempt(() => untilDone(name, signal, add)),
    undo: () =>
      attempt(() => checkUntouched(call, target, Buffer.from(content)))
        .andThen(() => sandbox.remove({ path }))
        .orElse(whenMissing(undefined)),
  };
}

/** If another process has changed the file since it was planned, the hunks are applied to what is there now. */
export function updating(call: Call, target: Located, hunks: readonly Hunk[], planned: [TextFile, TextFile]): Step {
  const { sandbox, signal } = call;
  const { path, name } = target;
  let [before, after] = planned;
  const write = async (from: TextFile, to: TextFile): Promise<true | undefined> =>
    (await rewrite(sandbox, { path, before: contentOf(from), after: contentOf(to) })) || undefined;
  const update = async (isFirst: boolean): Promise<true | undefined> => {
    if (!isFirst) {
      before = await readTextFile(call, target);
      after = applyHunks(before, hunks);
    }
    return write(before, after);
  };
  const restore = async (isFirst: boolean): Promise<true | undefined> => {
    if (!isFirst) await checkUntouched(call, target, contentOf(after));
    return write(after, before);
  };
  return {
    name,
    apply: () => attempt(() => untilDone(name, signal, update)),
    undo: () => attempt(() => untilDone(name, undefined, restore)),
  };
}

import { messageOf } from '../support/errors/convert.ts';
import { attempt, unlessAborted, unwrap } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import type { ToolContext, ToolHooks } from '../support/generated/types.ts';
import { hiddenField } from '../support/hidden-field.ts';
import type { Call } from './call.ts';
import { withLocks } from './locks.ts';
import { shown } from './paths.ts';

async function contextOf(call: Call, paths: readonly string[]): Promise<ToolContext> {
  const { sandbox, tool, signal } = call;
  return { sandbox, root: await call.realRoot(), tool, paths: Object.freeze([...paths]), signal };
}

/** Those of a call's `paths` at which it leaves no file. */
export const removedPaths = hiddenField<ReadonlySet<string>>();

const outcomes = { afterRead: '', beforeWrite: ' Nothing was written.', afterWrite: ' The write itself was done.' };

function run(hooks: ToolHooks, name: keyof ToolHooks, path: string, context: ToolContext): Promise<unknown> {
  checkAborted(context.signal);
  const answer = attempt<unknown>(() => hooks[name]?.(path, context)).mapErr((cause) => {
    const message = `The ${name} hook failed for ${shown(context.root, path)}.${outcomes[name]} ${messageOf(cause)}`;
    return new SandboxError(cause.code, message, { cause, details: cause.details });
  });
  return unwrap(unlessAborted(answer, context.signal));
}

async function withNotes(
  call: Call,
  name: 'afterRead' | 'afterWrite',
  context: ToolContext,
  { text, files }: Outcome,
): Promise<string> {
  const parts = [text];
  for (const path of files) {
    for (const hooks of call.hooks) {
      const note = hooks[name] && (await run(hooks, name, path, context));
      if (typeof note === 'string' && note !== '') parts.push(note);
    }
  }
  return parts.join('\n\n');
}

export interface Outcome {
  /** The result for the model. */
  readonly text: string;
  /** The files that are there afterwards. */
  readonly files: readonly string[];
}

/** Locks the path, reads, and runs `afterRead`. */
export async function reading(call: Call, path: string, read: () => Promise<string>): Promise<string> {
  const context = await contextOf(call, []);
  return withLocks(call, [path], async () =>
    withNotes(call, 'afterRead', context, { text: await read(), files: [path] }),
  );
}

/** Asks `beforeWrite` about every path, locks them all, writes, and runs `afterWrite`. */
export async function writing(
  call: Call,
  paths: readonly string[],
  write: () => Promise<Outcome>,
  removed?: ReadonlySet<string>,
): Promise<string> {
  const context = await contextOf(call, paths);
  if (removed) removedPaths.attach(context, removed);
  for (const path of paths) {
    for (const hooks of call.hooks) {
      const answer = await run(hooks, 'beforeWrite', path, context);
      if (typeof answer !== 'object' || answer === null || !('refuse' in answer) || answer.refuse === undefined)
        continue;
      const message = `Nothing was written, because a change to ${shown(context.root, path)} was refused: ${answer.refuse}`;
      throw new SandboxError('Declined', message, { details: { path } });
    }
  }
  return withLocks(call, paths, async () => withNotes(call, 'afterWrite', context, await write()));
}

import { Readable } from 'node:stream';
import { okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Provider, Sandbox, SavedReadInput } from '../support/generated/types.ts';
import { takePatch } from '../workspace/changes.ts';
import { chooseSession } from '../workspace/choose-session.ts';
import { takeClosed } from '../workspace/closed.ts';
import { type PatchSink, streamTo } from '../workspace/deliver.ts';
import type { Entry } from '../workspace/saved/entries.ts';
import { extrasOf, type Findings, findingsOf, noFindings } from '../workspace/saved/findings.ts';
import { deliverSaved, findEntry } from '../workspace/saved/read.ts';
import { withStock } from '../workspace/stock/stock.ts';
import { survey } from '../workspace/survey.ts';

type Wanted = Omit<SavedReadInput, 'signal'>;

export interface Diffed {
  /** Of the work that the patch lacks. */
  readonly findings: Findings;
  /** Present if the sandbox is gone. */
  readonly saved?: Entry;
}

/** Delivers the patch of the named session, or the only one, whether it is open or closed. */
async function deliverSession(
  sandbox: Sandbox,
  wanted: string | undefined,
  sinkFor: (sessionId: string) => PatchSink,
): Promise<void> {
  const { sessions, closed, remains } = await unwrap(survey(sandbox));
  const current = [...sessions, ...closed.filter(({ unread }) => unread).map(({ session }) => session)];
  const chosen = chooseSession(sandbox.id, current, [...current, ...remains.map(({ session }) => session)], wanted);
  // A session may have left only ignored files.
  if (!sessions.includes(chosen) && !closed.some(({ session }) => session.sessionId === chosen.sessionId)) {
    await sinkFor(chosen.sessionId)(Readable.from([]));
    return;
  }
  const take = (path: string): Fallible<void> => streamTo(sandbox, path, sinkFor(chosen.sessionId));
  await unwrap(
    sessions.includes(chosen)
      ? takePatch(chosen, take)
      : takeClosed(sandbox, chosen.sessionId, ({ path }) => take(path)),
  );
}

async function* followedBy(
  sandbox: Sandbox,
  patch: AsyncIterable<Uint8Array>,
  paths: readonly (string | undefined)[],
): AsyncGenerator<Uint8Array> {
  yield* patch;
  for (const path of paths) if (path) yield* await unwrap(sandbox.readStream({ path }));
}

function fromSandbox(sandbox: Sandbox, { sessionId, all }: Wanted, write: PatchSink): Fallible<Diffed> {
  if (!all) {
    return attempt(() => deliverSession(sandbox, sessionId, () => write))
      .andThen(() => withStock(sandbox, (stock) => okAsync(findingsOf(stock))).orElse(() => okAsync(noFindings)))
      .map((findings) => ({ findings }));
  }
  return withStock(sandbox, (stock) => {
    const sinkFor =
      (chosen: string): PatchSink =>
      (patch) => {
        const matches = stock.sessions.filter((session) => session.sessionId === chosen);
        const session = matches.find(({ closed, unread }) => !closed || unread) ?? matches[0];
        return write(followedBy(sandbox, patch, [session?.ignored.patch, stock.beside.patch]));
      };
    // A session that changed nothing leaves no trace once it is closed, but what it wrote beside its checkout stays.
    const isBare = stock.sessions.length === 0 && sessionId === undefined && stock.beside.patch !== undefined;
    const deliver = async (): Promise<unknown> =>
      isBare ? sinkFor('')(Readable.from([])) : deliverSession(sandbox, sessionId, sinkFor);
    return attempt(deliver).map(() => ({ findings: findingsOf(stock) }));
  });
}

async function fromSaved(saved: Entry, wanted: Wanted, write: PatchSink): Promise<Diffed> {
  return { findings: { ...noFindings, ...extrasOf(await deliverSaved(saved, wanted, write)) }, saved };
}

/** Gives `write` the patch of a sandbox, or, once that is gone, the patch that was saved. */
export const diff = (provider: Provider, wanted: Wanted, write: PatchSink): Fallible<Diffed> =>
  attempt(async () => {
    const saved = await findEntry(wanted.id).catch(() => undefined);
    if (saved?.name === wanted.id) return fromSaved(saved, wanted, write);
    const resumed = await provider.resume({ id: wanted.id });
    if (resumed.isOk()) return unwrap(fromSandbox(resumed.value, wanted, write));
    if (saved && resumed.error.code === 'NotFound') return fromSaved(saved, wanted, write);
    throw resumed.error;
  });

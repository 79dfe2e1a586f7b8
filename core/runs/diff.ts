import { Readable } from 'node:stream';
import { okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Provider, Sandbox, SavedReadInput } from '../support/generated/types.ts';
import { takePatch } from '../workspace/changes.ts';
import { chooseSession } from '../workspace/choose-session.ts';
import { takeClosed } from '../workspace/closed.ts';
import { orWhereMoved } from '../workspace/moved.ts';
import type { Entry } from '../workspace/saved/entries.ts';
import { extrasOf, type Findings, findingsOf, noFindings } from '../workspace/saved/findings.ts';
import { deliverSaved } from '../workspace/saved/read.ts';
import { type PatchSink, streamTo } from '../workspace/sink.ts';
import { withStock } from '../workspace/stock/stock.ts';
import type { Stock } from '../workspace/stock/types.ts';
import { survey } from '../workspace/survey.ts';
import { findWork } from './find-work.ts';

export type Wanted = Omit<SavedReadInput, 'signal'>;

export interface Diffed {
  /** Of the work that the patch lacks. */
  readonly findings: Findings;
  /** Present if the sandbox is gone. */
  readonly saved?: Entry;
}

interface Chosen {
  readonly sessionId?: string;
  /** Absent where there is no patch, although there may be work beside it. */
  readonly take?: (use: (path: string) => Fallible<void>) => Fallible<unknown>;
}

/** The named session, or the only one, whether it is open or closed. */
async function choose(sandbox: Sandbox, wanted: string | undefined): Promise<Chosen> {
  const { sessions, closed, remains } = await unwrap(survey(sandbox));
  const current = [...sessions, ...closed.filter(({ unread }) => unread).map(({ session }) => session)];
  const chosen = chooseSession(sandbox.id, current, [...current, ...remains.map(({ session }) => session)], wanted);
  const { sessionId } = chosen;
  const take: Chosen['take'] = (use) => orWhereMoved(chosen, sessions, (session) => takePatch(session, use));
  if (sessions.includes(chosen)) return { sessionId, take };
  if (!closed.some(({ session }) => session.sessionId === sessionId)) return { sessionId };
  return { sessionId, take: (use) => takeClosed(sandbox, sessionId, ({ path }) => use(path)) };
}

const deliver = async (sandbox: Sandbox, { take }: Chosen, write: PatchSink): Promise<unknown> =>
  take ? unwrap(take((path) => streamTo(sandbox, path, write))) : write(Readable.from([]));

async function* followedBy(
  sandbox: Sandbox,
  patch: AsyncIterable<Uint8Array>,
  paths: readonly (string | undefined)[],
): AsyncGenerator<Uint8Array> {
  yield* patch;
  for (const path of paths) if (path) yield* await unwrap(sandbox.readStream({ path }));
}

async function deliverAll(sandbox: Sandbox, stock: Stock, wanted: string | undefined, write: PatchSink): Promise<void> {
  // A session that changed nothing leaves no trace once it is closed, but what it wrote beside its checkout stays.
  const isBare = stock.sessions.length === 0 && wanted === undefined && stock.beside.patch !== undefined;
  const chosen: Chosen = isBare ? {} : await choose(sandbox, wanted);
  const matches = stock.sessions.filter(({ sessionId }) => sessionId === chosen.sessionId);
  const session = matches.find(({ closed, unread }) => !closed || unread) ?? matches[0];
  const extras = [session?.ignored.patch, stock.beside.patch];
  await deliver(sandbox, chosen, (patch) => write(followedBy(sandbox, patch, extras)));
}

function fromSandbox(sandbox: Sandbox, { sessionId, all }: Wanted, write: PatchSink): Fallible<Diffed> {
  const findings = all
    ? withStock(sandbox, (stock) =>
        attempt(() => deliverAll(sandbox, stock, sessionId, write)).map(() => findingsOf(stock)),
      )
    : attempt(async () => deliver(sandbox, await choose(sandbox, sessionId), write)).andThen(() =>
        withStock(sandbox, (stock) => okAsync(findingsOf(stock))).orElse(() => okAsync(noFindings)),
      );
  return findings.map((findings) => ({ findings }));
}

async function fromSaved(saved: Entry, wanted: Wanted, write: PatchSink): Promise<Diffed> {
  return { findings: { ...noFindings, ...extrasOf(await deliverSaved(saved, wanted, write)) }, saved };
}

/** Gives `write` the patch of a sandbox, or, once that is gone, the patch that was saved. */
export const diff = (provider: Provider, wanted: Wanted, write: PatchSink): Fallible<Diffed> =>
  attempt(async () => {
    const found = await findWork(provider, wanted.id);
    return 'saved' in found ? fromSaved(found.saved, wanted, write) : unwrap(fromSandbox(found.sandbox, wanted, write));
  });

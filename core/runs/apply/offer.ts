import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { okAsync } from 'neverthrow';
import { type Fallible, unwrap } from '../../support/errors/result.ts';
import type { Provider, Sandbox } from '../../support/generated/types.ts';
import { takePatch } from '../../workspace/changes.ts';
import { chooseSession } from '../../workspace/choose-session.ts';
import { takeClosed } from '../../workspace/closed.ts';
import { basesOf, type Session } from '../../workspace/layout.ts';
import { whereNow } from '../../workspace/moved.ts';
import { takeSnapshotBase } from '../../workspace/packs.ts';
import { describe, type Entry, instanceOf } from '../../workspace/saved/entries.ts';
import { extrasOf, type Findings, findingsOf, noFindings } from '../../workspace/saved/findings.ts';
import { deliverSaved, savedSession } from '../../workspace/saved/read.ts';
import { type PatchSink, streamTo } from '../../workspace/sink.ts';
import { withStock } from '../../workspace/stock/stock.ts';
import { survey } from '../../workspace/survey.ts';
import { findWork } from '../find-work.ts';
import { refusal } from './site.ts';

/** One session's work, in a sandbox or saved. */
export interface Offer {
  readonly id: string;
  readonly instance: string;
  readonly base: string;
  /** Present while the checkout, and so the agent's commits, are there. */
  readonly open?: Session;
  readonly saved?: string;
  /** Calls `write` only if the base is a snapshot of a working tree. */
  sendBase(write: PatchSink): Promise<unknown>;
  /** The work counts as read once `write` has succeeded. */
  sendPatch(write: PatchSink): Promise<unknown>;
  findings(): Promise<Findings>;
}

function onlyBase(id: string, bases: Readonly<Record<string, string>>): string {
  const base = bases['.'];
  if (base !== undefined && /^[0-9a-f]{40,64}$/.test(base)) return base;
  const why = Object.keys(bases).length > 0 ? 'has named repositories' : 'has no record of a checkout';
  throw refusal('Unsupported', `the work of ${id} ${why}. Give what \`sandbay diff\` prints to \`git apply\`.`);
}

async function fromSandbox(sandbox: Sandbox, sessionId: string | undefined): Promise<Offer> {
  const { sessions, closed } = await unwrap(survey(sandbox));
  const current = [...sessions, ...closed.filter(({ unread }) => unread).map(({ session }) => session)];
  const chosen = chooseSession(sandbox.id, current, [...current, ...closed.map((one) => one.session)], sessionId);
  const base = onlyBase(sandbox.id, basesOf(chosen));
  const isOpen = sessions.includes(chosen);
  const session = isOpen ? await unwrap(whereNow(chosen, sessions)) : chosen;
  return {
    id: sandbox.id,
    instance: session.instance,
    base,
    ...(isOpen && { open: session }),
    sendBase: (write) => takeSnapshotBase(session, write),
    sendPatch(write) {
      const take = (path: string): Fallible<void> => streamTo(sandbox, path, write);
      return unwrap(
        isOpen ? takePatch(session, take) : takeClosed(sandbox, session.sessionId, ({ path }) => take(path)),
      );
    },
    findings: () => withStock(sandbox, (stock) => okAsync(findingsOf(stock))).unwrapOr(noFindings),
  };
}

async function fromSaved(entry: Entry, sessionId: string | undefined): Promise<Offer> {
  const work = await describe(entry);
  const session = savedSession(work, sessionId);
  const at = session ? work.sessions.indexOf(session) : 0;
  const pack = join(entry.directory, `${at}.base.pack`);
  return {
    id: entry.id,
    instance: await instanceOf(entry, at),
    base: onlyBase(entry.id, session?.bases ?? {}),
    saved: entry.name,
    sendBase: async (write) => existsSync(pack) && write(createReadStream(pack)),
    sendPatch: (write) => deliverSaved(entry, { sessionId }, write),
    findings: async () => ({ ...noFindings, ...extrasOf(work) }),
  };
}

/** The work of a sandbox, or, once that is gone, what was saved. */
export async function findOffer(provider: Provider, id: string, sessionId: string | undefined): Promise<Offer> {
  const found = await findWork(provider, id);
  return 'saved' in found ? fromSaved(found.saved, sessionId) : fromSandbox(found.sandbox, sessionId);
}

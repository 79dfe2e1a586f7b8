import { posix } from 'node:path';
import { ok, safeTry } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { basesOf, placeholder, type Session } from '../layout.ts';
import { runStep, withTransferFile } from '../step.ts';
import { type Survey, survey } from '../survey.ts';
import { extrasOf, fieldsOf, parseReport, type Report, says, splitClosed, strandedOf } from './report.ts';
import takeBeside from './take-beside.sh.ts';
import takeOpen from './take-open.sh.ts';
import type { SessionStock, Stock, Stranded } from './types.ts';

const empty: Stock = { sessions: [], beside: { patch: undefined, saved: [], unsaved: [] }, stranded: [] };

export interface StockOptions {
  readonly signal?: AbortSignal | undefined;
  /** In a sandbox that never had a session, `beside` has the files written after this. Without it, no command runs there. */
  readonly since?: Date | undefined;
}

// A whole second earlier, since the times of files lag behind the clock.
const touchTime = (time: Date): string =>
  new Date(time.getTime() - 1000).toISOString().slice(0, 19).replace(/\D/g, '').replace(/..$/, '.$&');

const take = (sandbox: Sandbox, found: Survey, scratch: string, { signal, since }: StockOptions): Fallible<Stock> =>
  safeTry(async function* () {
    const run = (session: Session, script: string, args: string[]): Fallible<Report> =>
      runStep(session, { name: 'changes', script, args, signal }).map(parseReport);
    const all = [...found.sessions, ...found.remains.map(({ session }) => session)];
    const accounted = all.flatMap(({ repositories }) => repositories.flatMap(({ bare }) => bare ?? []));
    const sessions: SessionStock[] = [];
    const stranded: Stranded[] = [];

    for (const [index, session] of found.sessions.entries()) {
      const { sessionId, directory } = session;
      const out = `${scratch}/${index}`;
      const report = yield* run(session, takeOpen, [out]);
      sessions.push({
        source: session,
        sessionId,
        closed: false,
        bases: basesOf(session),
        patch: says(report, 'patch') ? `${out}/patch` : undefined,
        unread: says(report, 'unread'),
        ignored: extrasOf(report, out),
      });
      const suffix = found.sessions.length > 1 ? ` (session ${JSON.stringify(sessionId)})` : '';
      stranded.push(...strandedOf(report).map(({ what, argv }) => ({ what: what + suffix, argv })));
      accounted.push(directory, ...fieldsOf(report, 'worktree').flat());
    }

    const began = since && !found.hadSessions ? touchTime(since) : '';
    const { own, closed } = splitClosed(
      yield* run(all[0] ?? placeholder(sandbox, 'closed'), takeBeside, [scratch, began, ...accounted]),
    );
    stranded.push(...strandedOf(own));
    for (const { session, path, hasPatch, unread } of found.remains) {
      const { sessionId } = session;
      const directory = posix.dirname(path);
      const report = closed.get(directory) ?? [];
      const patch = hasPatch ? path : undefined;
      const ignored = extrasOf(report, directory);
      sessions.push({ source: session, sessionId, closed: true, bases: basesOf(session), patch, unread, ignored });
      for (const [what, file] of fieldsOf(report, 'kept')) {
        const argv = ['cat', `${directory}/${file}`];
        stranded.push({ what: `${what} (closed session ${JSON.stringify(sessionId)})`, argv });
      }
    }
    // Sessions of format 1 share their stashes and branches.
    const distinct = new Map(stranded.map((one) => [one.argv.join('\0'), one]));
    return ok({ sessions, beside: extrasOf(own, scratch), stranded: [...distinct.values()] });
  });

/** Takes stock of all that an agent made. The patches are files in the sandbox while `use` runs. None counts as read. */
export const withStock = <T>(
  sandbox: Sandbox,
  use: (stock: Stock) => Fallible<T>,
  { signal, since }: StockOptions = {},
): Fallible<T> =>
  survey(sandbox, signal).andThen((found) =>
    found.hadSessions || since
      ? withTransferFile(sandbox, (scratch) => take(sandbox, found, scratch, { signal, since }).andThen(use))
      : use(empty),
  );

import { ok, safeTry } from 'neverthrow';
import type { Fallible } from '../../errors/result.ts';
import type { Sandbox } from '../../generated/types.ts';
import type { Session } from '../layout.ts';
import { takeStock } from '../scripts/checkout.ts';
import { runStep, withTransferFile } from '../step.ts';
import { survey } from '../survey.ts';
import type { Extras, SessionStock, Stock } from './types.ts';

const none: Extras = { patch: undefined, saved: [], unsaved: [] };
const about = ({ sessionId, repositories }: Session): Pick<SessionStock, 'sessionId' | 'bases' | 'ignored'> => ({
  sessionId,
  bases: Object.fromEntries(repositories.map(({ path, base }) => [path, base])),
  ignored: none,
});

/** Takes stock of all that an agent made. The patches are files in the sandbox while `use` runs. None counts as read. */
export const withStock = <T>(sandbox: Sandbox, use: (stock: Stock) => Fallible<T>, signal?: AbortSignal): Fallible<T> =>
  survey(sandbox, signal).andThen(({ sessions, closed }) => {
    if (sessions.length + closed.length === 0) return use({ sessions: [], beside: none, stranded: [] });
    return withTransferFile(sandbox, (directory) =>
      safeTry(async function* () {
        const all: SessionStock[] = [];
        for (const [index, session] of sessions.entries()) {
          const out = `${directory}/${index}`;
          const printed = yield* runStep(session, { name: 'changes', script: takeStock, args: [out], signal });
          const patch = printed.includes('changed') ? `${out}/patch` : undefined;
          all.push({ ...about(session), closed: false, patch, unread: printed.includes('unread') });
        }
        for (const { session, path, unread } of closed)
          all.push({ ...about(session), closed: true, patch: path, unread });
        return ok(yield* use({ sessions: all, beside: none, stranded: [] }));
      }),
    );
  });

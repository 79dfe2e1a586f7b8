import { ok, safeTry } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Sandbox } from '../generated/types.ts';
import { isUnread } from './changes.ts';
import { survey } from './survey.ts';

/** Whether any session, open or closed, has changes other than those last read. */
export const hasUnreadChanges = (sandbox: Sandbox): Fallible<boolean> =>
  safeTry(async function* () {
    const { sessions, closed } = yield* survey(sandbox);
    if (closed.some(({ unread }) => unread)) return ok(true);
    for (const session of sessions) {
      if (yield* isUnread(session)) return ok(true);
    }
    return ok(false);
  });

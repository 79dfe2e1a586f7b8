import { okAsync } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import { type Session, withBases } from '../layout.ts';
import { runStep } from '../step.ts';
import noteScript from './note-handed.sh.ts';
import standingScript from './standing.sh.ts';

/** A session of one repository with its base as it is now, and the files that still have an update's markers. */
export const standing = (session: Session, signal?: AbortSignal): Fallible<{ now: Session; unresolved: string[] }> =>
  runStep(session, { name: 'publish', script: standingScript, signal }).map((printed) => {
    const [base = '', ...unresolved] = printed.split('\n').slice(0, -1);
    return { now: withBases(session, [base]), unresolved };
  });

/** Lets a later update know this state of the work in the source. Without the note it may only conflict more. */
export const noteHanded = (session: Session, published = '', signal?: AbortSignal): Fallible<unknown> =>
  runStep(session, { name: 'checkpoint', script: noteScript, args: [published], signal }).orElse(() => okAsync());

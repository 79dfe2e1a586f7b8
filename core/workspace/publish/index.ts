import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { CheckoutPublishInput, Published } from '../../support/generated/types.ts';
import type { Session } from '../layout.ts';
import type { Origin } from '../sources/origin.ts';

/** Loads the code, and with it execa, only when it is called. */
export const publish = (
  origin: Origin | undefined,
  session: Session,
  input: CheckoutPublishInput,
): Fallible<Published> =>
  attempt(() => import('./publish.ts')).andThen((loaded) => loaded.publish(origin, session, input));

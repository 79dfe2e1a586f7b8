import { attempt, type Fallible } from '../../errors/result.ts';
import type { CheckoutPublishInput, Published } from '../../generated/types.ts';
import type { Session } from '../layout.ts';
import type { Origin } from '../sources/origin.ts';

/** Loads the code, and with it execa, only when it is called. */
export const publish = (
  origin: Origin | undefined,
  session: Session,
  input: CheckoutPublishInput,
): Fallible<Published> =>
  attempt(() => import('./publish.ts')).andThen((loaded) => loaded.publish(origin, session, input));

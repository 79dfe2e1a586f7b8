import type { Fallible } from '../support/errors/result.ts';
import type { Checkout, Sandbox } from '../support/generated/types.ts';
import { checkoutHandle } from './checkout.ts';
import { survey } from './survey.ts';

/** The checkouts in a sandbox, from its records alone. */
export const listCheckouts = (sandbox: Sandbox): Fallible<Checkout[]> =>
  survey(sandbox).map(({ sessions }) => sessions.map((session) => checkoutHandle(session)));

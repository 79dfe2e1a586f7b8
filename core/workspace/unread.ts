import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Sandbox } from '../generated/types.ts';

/** Whether the sandbox may hold changes that nobody has read: any checkout counts. */
export const hasUnreadChanges = (sandbox: Sandbox): Fallible<boolean> =>
  sandbox
    .stat({ path: '.sandbay' })
    .map(() => true)
    .orElse((error) => (error.code === 'NotFound' ? okAsync(false) : errAsync(error)));

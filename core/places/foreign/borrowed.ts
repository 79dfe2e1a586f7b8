import { okAsync } from 'neverthrow';
import { newMarker } from '../../machine/shell/sweep.ts';
import { sandboxHandle } from '../../sandbox/sandbox.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { furnish } from '../custom/furnish.ts';
import { type Access, contact } from './contact.ts';

/** Someone else's machine as a sandbox. It owns only the processes that it starts. */
export const borrowedSandbox = (access: Access, provider: string, id?: string): Fallible<Sandbox> =>
  attempt(() => contact(provider, access)).map(async ({ root, open }) => {
    const marker = newMarker();
    const connection = open({ root, marker, baseEnv: await furnish(open({ root: '/', marker }).machine) });
    const stop = (): Fallible<void> => connection.machine.shutdown();
    const placement = {
      id: id ?? root,
      root,
      settings: { ports: [], envNames: [], prepared: true },
      save: () => okAsync(),
      connect: () => okAsync(connection),
      stop,
      destroy: stop,
    };
    return sandboxHandle({ provider, capabilities: {}, placement, connection });
  });

import { okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Sandbox } from '../generated/types.ts';
import { sandboxHandle } from '../sandbox/sandbox.ts';
import { shellConnection, workingDirectory } from './connection.ts';
import type { Shell } from './shell.ts';
import { newMarker } from './sweep.ts';

/** Someone else's machine as a sandbox. It owns only the processes that it starts. */
export const borrowedSandbox = (shell: Shell, provider: string, id?: string): Fallible<Sandbox> =>
  workingDirectory(shell).map((root) => {
    const connection = shellConnection(shell, { root, marker: newMarker() });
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

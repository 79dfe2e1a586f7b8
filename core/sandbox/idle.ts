import { SandboxError } from '../support/errors/sandbox-error.ts';

/** Only a host can tell that a sandbox is idle with no caller there, and a host is what gives `detach`. */
export const cannotStopWhenIdle = (): SandboxError =>
  new SandboxError(
    'Unsupported',
    '`idleStopMs` needs the `detach` capability, which takes Node on the sandbox’s machine. Install it there, or leave the option out.',
    { details: { capability: 'detach' } },
  );

import { err, errAsync, ok, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { ExecInput, Sandbox } from '../generated/types.ts';
import { newMarker, sweepArgv } from '../shell/sweep.ts';
import { exposePort } from './expose-port.ts';

/** One user's share of a sandbox: the same files, with ports and processes of its own. Ending it ends only those. */
export function sharedView(sandbox: Sandbox, ownPorts: readonly number[]): Sandbox {
  const marker = newMarker();
  let ports = ownPorts;
  const marked = <Input extends ExecInput>(input: Input): Input => ({ ...input, env: { ...input.env, [marker]: '1' } });
  const end = (): Fallible<void> =>
    sandbox
      .exec({ argv: sweepArgv(marker) })
      .andThen(({ exitCode, stderr }) =>
        exitCode === 0 ? ok() : err(new SandboxError('Failed', `Cannot end the view's processes: ${stderr.trim()}`)),
      )
      // A sandbox that was stopped has ended them already.
      .orElse((error) => (error.code === 'Closed' ? ok() : err(error)));

  return {
    ...sandbox,
    get ports() {
      return ports;
    },
    exec: (input) => sandbox.exec(marked(input)),
    spawn: (input) => sandbox.spawn(marked(input)),
    setPorts: (input) => {
      ports = [...new Set(input.ports)];
      return okAsync();
    },
    endpoint: (input) =>
      ports.includes(input.port) || ports.includes(0)
        ? exposePort(sandbox, ports.includes(input.port) ? input.port : 0).andThen(() => sandbox.endpoint(input))
        : errAsync(new SandboxError('NotFound', `Port ${input.port} is not one of this view's \`ports\`.`)),
    close: end,
    stop: end,
    destroy: end,
    [Symbol.asyncDispose]: async () => void (await end()),
  };
}

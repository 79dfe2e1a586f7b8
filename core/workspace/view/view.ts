import { err, errAsync, ok, ResultAsync } from 'neverthrow';
import { newMarker, sweepArgv } from '../../machine/shell/sweep.ts';
import { anySignal } from '../../support/async/signals.ts';
import type { Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ExecInput, Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { internalsOf, withInternals } from '../internals.ts';
import { exposePorts, withdrawPorts } from './expose-port.ts';

/** Where Sandbay's own scripts run, so that a checkout stays readable once its view is released. */
export function beneathReleased(sandbox: Sandbox): Sandbox {
  const { releasedTo } = internalsOf(sandbox);
  return releasedTo ? beneathReleased(releasedTo) : sandbox;
}

/** One user's share of a sandbox: the same files, with ports and processes of its own. Ending it ends only those. */
export function sharedView(sandbox: Sandbox, ownPorts: readonly number[]): Sandbox {
  const marker = newMarker();
  const users = internalsOf(sandbox).portUsers;
  const held = new Set<number>();
  const terminals = new Set<string>();
  const ending = new AbortController();
  let ports = ownPorts;

  const whileOpen = <T>(operation: string, work: () => Fallible<T>): Fallible<T> =>
    ending.signal.aborted
      ? errAsync(new SandboxError('Closed', 'This view was released. Fork the sandbox again.', { operation }))
      : work();
  const marked = <Input extends ExecInput>(input: Input): Input => ({ ...input, env: { ...input.env, [marker]: '1' } });
  // A command that is on its way when the view ends would escape the sweep.
  const unlessEnded = (signal: AbortSignal | undefined): AbortSignal => anySignal(ending.signal, signal);

  function hold(port: number): Fallible<void> {
    if (!held.has(port) && (users.has(port) || !sandbox.ports.includes(port))) {
      held.add(port);
      users.set(port, (users.get(port) ?? 0) + 1);
    }
    return exposePorts(sandbox, [port]);
  }

  function keepOnly(kept: readonly number[]): Fallible<void> {
    ports = kept;
    const unused = [...held].filter((port) => {
      if (kept.includes(port)) return false;
      held.delete(port);
      users.set(port, (users.get(port) ?? 0) - 1);
      return users.get(port) === 0;
    });
    return withdrawPorts(sandbox, () => unused.filter((port) => users.get(port) === 0 && users.delete(port)));
  }

  // A terminal that ended long ago is no longer known.
  const endTerminal = (id: string): Fallible<unknown> =>
    sandbox.terminateTerminal({ id }).orElse((error) => (error.code === 'NotFound' ? ok() : err(error)));

  function end(): Fallible<void> {
    internalsOf(view).releasedTo = sandbox;
    ending.abort(new Error('The view was released.'));
    return (
      ResultAsync.combine([
        beneathReleased(sandbox).exec(own({ argv: sweepArgv(marker) })),
        ResultAsync.combine([...terminals].map(endTerminal)),
      ])
        .andThen(([{ exitCode, stderr }]) =>
          exitCode === 0 ? ok() : err(new SandboxError('Failed', `Cannot end the view's processes: ${stderr.trim()}`)),
        )
        .andThen(() => keepOnly([]))
        // A sandbox that was stopped has ended them already.
        .orElse((error) => (error.code === 'Closed' ? ok() : err(error)))
    );
  }

  const view: Sandbox = {
    ...sandbox,
    get ports() {
      return ports;
    },
    exec: (input) => whileOpen('exec', () => sandbox.exec({ ...marked(input), signal: unlessEnded(input.signal) })),
    spawn: (input) =>
      whileOpen('spawn', () =>
        sandbox
          // The sweep cannot see outside the jail.
          .spawn({ ...marked(input), signal: input.escalate ? unlessEnded(input.signal) : input.signal })
          .andThen((child) => (ending.signal.aborted ? child.kill().map(() => child) : ok(child))),
      ),
    startTerminal: (input) =>
      whileOpen('startTerminal', () =>
        sandbox.startTerminal({ ...input, signal: unlessEnded(input.signal) }).andThrough(({ id }) => {
          terminals.add(id);
          return ending.signal.aborted ? endTerminal(id) : ok();
        }),
      ),
    setPorts: (input) => whileOpen('setPorts', () => keepOnly([...new Set(input.ports)])),
    endpoint: (input) =>
      whileOpen('endpoint', () =>
        ports.includes(input.port) || ports.includes(0)
          ? hold(ports.includes(input.port) ? input.port : 0).andThen(() => sandbox.endpoint(input))
          : errAsync(new SandboxError('NotFound', `Port ${input.port} is not one of this view's \`ports\`.`)),
      ),
    // There is one network, which a view can use until it is released.
    get missingSecrets() {
      return sandbox.missingSecrets;
    },
    setNetworkPolicy: (input) => whileOpen('setNetworkPolicy', () => sandbox.setNetworkPolicy(input)),
    setRequestTransformations: (input) =>
      whileOpen('setRequestTransformations', () => sandbox.setRequestTransformations(input)),
    addRequestTransformations: (input) =>
      whileOpen('addRequestTransformations', () => sandbox.addRequestTransformations(input)),
    watchDenials: (input) =>
      whileOpen('watchDenials', () => sandbox.watchDenials({ signal: unlessEnded(input?.signal) })),
    close: end,
    stop: end,
    destroy: end,
    [Symbol.asyncDispose]: async () => void (await end()),
  };
  return withInternals(view, internalsOf(sandbox));
}

import { Deferred, Effect, Fiber, PlatformError } from 'effect';
import { type ChildProcess, ChildProcessSpawner } from 'effect/process';
import type { SandboxProcess } from '../../../core/kit.ts';
import { type Call, runChildProcess } from '../runtime.ts';
import { killInput } from './options.ts';
import type { Stage } from './stage.ts';

export type { Stage };
export type ProcessMembers = Parameters<typeof ChildProcessSpawner.makeHandle>[0];

export const toProcessId = (pid: number): ChildProcessSpawner.ProcessId => ChildProcessSpawner.ProcessId(pid);

const isSignal = (name: string | undefined): name is ChildProcess.Signal => name?.startsWith('SIG') === true;

const fail = (
  method: string,
  { started }: Stage,
  description: string,
): Effect.Effect<never, PlatformError.PlatformError> =>
  Effect.fail(
    PlatformError.systemError({
      _tag: 'Unknown',
      module: 'ChildProcess',
      method,
      description,
      pathOrDescriptor: started.display,
    }),
  );

export function exitStatus(child: SandboxProcess, { started, pipeline }: Stage): ProcessMembers['exitStatus'] {
  const failure = Deferred.await(pipeline.failure);
  return runChildProcess('exitStatus', (signal) => child.wait({ signal }), started.display).pipe(
    Effect.tap(() => Fiber.awaitAll(pipeline.sinks)),
    Effect.tap(() => (Deferred.isDoneUnsafe(pipeline.failure) ? failure : Effect.void)),
    Effect.raceFirst(failure),
    Effect.map(({ signal, exitCode }) =>
      isSignal(signal)
        ? { _tag: 'Signaled', signal }
        : { _tag: 'Exited', code: ChildProcessSpawner.ExitCode(exitCode) },
    ),
  );
}

export const exitCode = (child: SandboxProcess, stage: Stage): ProcessMembers['exitCode'] =>
  Effect.flatMap(exitStatus(child, stage), (status) =>
    status._tag === 'Exited'
      ? Effect.succeed(status.code)
      : fail('exitCode', stage, `It was ended by ${status.signal}.`),
  );

/** As on Node, it fails when there was nothing left to kill. Only `killProcess` tells that. */
export const killStage =
  (child: SandboxProcess, stage: Stage): ProcessMembers['kill'] =>
  (options) => {
    const { sandbox, display } = stage.started;
    const kill: Call<boolean> = (signal) =>
      sandbox.capabilities.detach
        ? sandbox.killProcess({ ...killInput(options), id: child.id, signal })
        : child.kill({ ...killInput(options), signal }).map(() => true);
    return Effect.flatMap(runChildProcess('kill', kill, display), (killed) =>
      killed ? Effect.void : fail('kill', stage, 'It has ended already.'),
    );
  };

export function unref(child: SandboxProcess, { started }: Stage): ProcessMembers['unref'] {
  const setDetached = (method: string, detached: boolean): ChildProcessSpawner.Reref =>
    runChildProcess(method, () => child.setDetached({ detached }), started.display).pipe(
      Effect.map(() => {
        started.referenced = !detached;
      }),
      Effect.uninterruptible,
    );
  return Effect.as(setDetached('unref', true), setDetached('reref', false));
}

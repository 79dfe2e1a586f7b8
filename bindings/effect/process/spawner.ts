import { Deferred, Effect, type PlatformError, type Scope, Sink, Stream } from 'effect';
import { type ChildProcess, ChildProcessSpawner } from 'effect/process';
import type { Sandbox } from '../../../core/kit.ts';
import { processMembers, processStarter } from '../shim.generated.ts';
import type { ProcessMembers } from './handle.ts';
import { inputOf, isForwarded, outputOf } from './options.ts';
import type { Pipeline } from './stage.ts';
import { outputNames } from './start.ts';
import { rawOutput } from './stdio.ts';

type Spawning = Effect.Effect<ProcessMembers, PlatformError.PlatformError, Scope.Scope>;

/** A command's place in its pipeline. */
interface Place {
  readonly pipeline: Pipeline;
  /** What the command before it writes. */
  readonly source?: ProcessMembers['stdout'] | undefined;
  /** How the command after it reads. */
  readonly pipe?: ChildProcess.PipeOptions | undefined;
}

const spawnOne = (sandbox: Sandbox, command: ChildProcess.StandardCommand, place: Place): Spawning =>
  Effect.gen(function* () {
    const { pipeline, source, pipe } = place;
    const stdin = { ...inputOf(command.options), ...(source && { stream: source }) };
    const options = { ...command.options, stdin };
    const started = yield* processStarter(sandbox).start(command.command, command.args, options, pipe);
    const members = processMembers(started.child, { started, pipeline });
    if (Stream.isStream(stdin.stream)) {
      // A process may stop reading when it likes, so only the stream's own failure counts.
      const input = Stream.tapError(stdin.stream, (error) => Deferred.fail(pipeline.failure, error));
      yield* Effect.forkScoped(Effect.ignore(Stream.run(input, members.stdin)));
    }
    for (const name of outputNames) {
      const sink = outputOf(options, name);
      if (pipe === undefined || isForwarded(pipe, name) || !Sink.isSink(sink)) continue;
      const feed = Stream.run(rawOutput(started, name), sink).pipe(
        Effect.catchCause((cause) => Deferred.failCause(pipeline.failure, cause)),
        Effect.ensuring(Effect.sync(() => void started.child[name].cancel().catch(() => {}))),
      );
      pipeline.sinks.push(yield* Effect.forkScoped(feed));
    }
    return members;
  });

function forwarded(left: ProcessMembers, pipe: ChildProcess.PipeOptions): ProcessMembers['stdout'] {
  const [name, second] = outputNames.filter((output) => isForwarded(pipe, output));
  if (name === undefined) return Stream.empty;
  return second === undefined ? left[name] : left.all;
}

const spawnPiped = (sandbox: Sandbox, command: ChildProcess.PipedCommand, place: Place): Spawning =>
  Effect.gen(function* () {
    const left = yield* spawn(sandbox, command.left, { ...place, pipe: command.options });
    const right = yield* spawn(sandbox, command.right, { ...place, source: forwarded(left, command.options) });
    return {
      ...right,
      stdin: left.stdin,
      kill: (options) => Effect.andThen(Effect.ignore(right.kill(options)), Effect.ignore(left.kill(options))),
      unref: Effect.zipWith(left.unref, right.unref, (first, second) => Effect.andThen(second, first)),
    };
  });

const spawn = (sandbox: Sandbox, command: ChildProcess.Command, place: Place): Spawning =>
  command._tag === 'StandardCommand' ? spawnOne(sandbox, command, place) : spawnPiped(sandbox, command, place);

/** Effect's `ChildProcessSpawner`, for commands that run in a sandbox. */
export const spawner = (sandbox: Sandbox): ChildProcessSpawner.ChildProcessSpawner['Service'] =>
  ChildProcessSpawner.make((command) =>
    Effect.suspend(() => spawn(sandbox, command, { pipeline: { failure: Deferred.makeUnsafe(), sinks: [] } })).pipe(
      Effect.map(ChildProcessSpawner.makeHandle),
    ),
  );

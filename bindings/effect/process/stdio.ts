import { Effect, type PlatformError, Sink, Stream } from 'effect';
import { type SandboxProcess, toSandboxError } from '../../../core/kit.ts';
import { runChildProcess, toPlatformError } from '../runtime.ts';
import { inputOf, type OutputName, outputOf } from './options.ts';
import type { Stage, Started } from './stage.ts';

type Output = Stream.Stream<Uint8Array, PlatformError.PlatformError>;
type Input = Sink.Sink<void, Uint8Array, never, PlatformError.PlatformError>;

export function stdinSink(child: SandboxProcess, { started: { options, display } }: Stage): Input {
  const { stream, endOnDone = true } = inputOf(options);
  if (stream === 'ignore') return Sink.drain;
  const write = Sink.forEachArray((chunks: readonly Uint8Array[]) =>
    runChildProcess('stdin', (signal) => child.write({ content: Buffer.concat(chunks), signal }), display),
  );
  const close = runChildProcess('stdin', (signal) => child.closeStdin({ signal }), display);
  return Sink.mapEffect(write, () => (endOnDone ? close : Effect.void));
}

/** An output as the process wrote it. A reader that stops early leaves the rest to the next. */
export const rawOutput = ({ outputs, display }: Started, name: OutputName): Output =>
  Stream.suspend(() => {
    const output = outputs[name];
    if (output === undefined) return Stream.empty;
    return Stream.fromReadableStream({
      evaluate: () => output,
      onError: (error) => toPlatformError('ChildProcess', name, display)(toSandboxError(error)),
      releaseLockOnEnd: true,
    });
  });

function output(started: Started, name: OutputName): Output {
  const sink = outputOf(started.options, name);
  return Sink.isSink(sink) ? Stream.transduce(rawOutput(started, name), sink) : rawOutput(started, name);
}

export const stdoutStream = (_child: SandboxProcess, { started }: Stage): Output => output(started, 'stdout');
export const stderrStream = (_child: SandboxProcess, { started }: Stage): Output => output(started, 'stderr');
export const allStream = (_child: SandboxProcess, { started }: Stage): Output =>
  Stream.merge(output(started, 'stdout'), output(started, 'stderr'));

// `additionalFds` is refused, and these are Effect's answers for a descriptor that was not set up.
export const noInputFd = () => (): Input => Sink.drain;
export const noOutputFd = () => (): Output => Stream.empty;

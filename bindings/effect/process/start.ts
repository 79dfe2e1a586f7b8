import { Effect, PlatformError, type Scope, Sink, Stream } from 'effect';
import { type ChildProcess, CommandLine } from 'effect/process';
import type { Sandbox } from '../../../core/kit.ts';
import { runChildProcess } from '../runtime.ts';
import { inputOf, isForwarded, killInput, type OutputName, outputOf, refusal, spawnInput } from './options.ts';
import type { Started } from './stage.ts';

/** Effect's option types as parameters, so that the generator names any option that the mapping lacks. */
export interface ProcessStarter {
  /** `pipe` leads to the next command, if there is one. */
  start(
    program: string,
    args: readonly CommandLine.Word[],
    options: ChildProcess.CommandOptions,
    pipe: ChildProcess.PipeOptions | undefined,
  ): Effect.Effect<Started, PlatformError.PlatformError, Scope.Scope>;
}

export const outputNames: readonly OutputName[] = ['stdout', 'stderr'];

const signalHeadStartMs = 1000;

async function release({ child, options, outputs, referenced }: Started): Promise<void> {
  if (!referenced) return;
  // Its input stream was interrupted, and it may be waiting for the end of that. The signal must come first.
  const fed = Stream.isStream(inputOf(options).stream);
  const timer = fed ? setTimeout(() => child.closeStdin(), signalHeadStartMs) : undefined;
  const killed = await child.kill(killInput(options));
  clearTimeout(timer);
  if (killed.isErr()) return;
  // Unread output moves here, where it stays readable for as long as the handle is kept and no longer.
  for (const name of outputNames) {
    const output = outputs[name];
    if (output === undefined || output.locked) continue;
    outputs[name] = output.pipeThrough(new TransformStream({}, {}, { highWaterMark: Number.POSITIVE_INFINITY }));
  }
}

export const start =
  (sandbox: Sandbox): ProcessStarter['start'] =>
  (program, args, options, pipe) => {
    const description = refusal(args, options, pipe);
    if (description !== undefined) {
      return Effect.fail(PlatformError.badArgument({ module: 'ChildProcess', method: 'spawn', description }));
    }
    const display = CommandLine.display([program, ...args], { format: 'posix' });
    const spawn = runChildProcess('spawn', () => sandbox.spawn(spawnInput(program, args, options)), display);
    const acquire = Effect.map(spawn, (child): Started => {
      const outputs: Started['outputs'] = {};
      for (const name of outputNames) {
        const output = outputOf(options, name);
        const read = Sink.isSink(output) || (output !== 'ignore' && (pipe === undefined || isForwarded(pipe, name)));
        if (read) outputs[name] = child[name];
        else child[name].cancel().catch(() => {});
      }
      return { sandbox, child, options, display, outputs, referenced: true };
    });
    return Effect.acquireRelease(acquire, (started) => Effect.promise(() => release(started)));
  };

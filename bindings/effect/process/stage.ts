import type { Deferred, Fiber, PlatformError } from 'effect';
import type { ChildProcess } from 'effect/process';
import type { Sandbox, SandboxProcess } from '../../../core/kit.ts';
import type { OutputName } from './options.ts';

/** What the commands of a pipeline share. A lone command is a pipeline of one. */
export interface Pipeline {
  /** The first failure of a user's input stream or output sink, which takes the place of the exit status. */
  readonly failure: Deferred.Deferred<never, PlatformError.PlatformError>;
  /** The sinks of outputs that no next command reads. The exit status waits for them. */
  readonly sinks: Fiber.Fiber<unknown>[];
}

/** One started command. */
export interface Started {
  readonly sandbox: Sandbox;
  readonly child: SandboxProcess;
  readonly options: ChildProcess.CommandOptions;
  /** The command for messages, with redacted words hidden. */
  readonly display: string;
  /** An output that is ignored is absent. */
  readonly outputs: Partial<Record<OutputName, ReadableStream<Uint8Array>>>;
  /** Whether closing its scope ends it. */
  referenced: boolean;
}

export interface Stage {
  readonly started: Started;
  readonly pipeline: Pipeline;
}

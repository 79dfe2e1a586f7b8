import { setTimeout as sleep } from 'node:timers/promises';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { EngineAddress, SandboxRecord } from '../../support/generated/types.ts';
import { attemptOn, engineArgv, refusal, saysMissing } from './engine/command.ts';
import { bears, type Inspected, inspect, labelled } from './engine/inspect.ts';
import type { Exec } from './inside/door.ts';
import { proofOf } from './marks.ts';

export type Whereabouts = NonNullable<SandboxRecord['container']>;

export function whereabouts({ record, directory }: StoredSandbox): Whereabouts {
  if (record.container) return record.container;
  throw new SandboxError('Failed', `The record in ${directory} names no container. Remove that directory.`);
}

export const vanished = (stored: StoredSandbox): SandboxError =>
  new SandboxError(
    'NotFound',
    `\`${whereabouts(stored).engine.name}\` no longer has the container of sandbox "${stored.record.id}", so its files are gone. Destroy the sandbox.`,
  );

/** A container that has been proved to be a sandbox's. It is only ever named by its id. */
export class Box {
  readonly engine: EngineAddress;
  readonly id: string;

  constructor(engine: EngineAddress, id: string) {
    this.engine = engine;
    this.id = id;
  }

  /** Podman would take Ctrl-P and Ctrl-Q in the input as its cue to leave, even with no terminal. */
  exec(...flags: string[]): Exec {
    return [...engineArgv(this.engine), 'exec', '-i', '--detach-keys=', ...flags, this.id];
  }

  /** Gives `false` if it is gone. */
  start(signal: AbortSignal | undefined): Promise<boolean> {
    return this.#change('start', ['start'], signal);
  }

  async stop(): Promise<void> {
    await this.#change('stop', ['stop', '-t', '5']);
  }

  /** Its anonymous volumes go with it. */
  async remove(): Promise<void> {
    await this.#change('remove', ['rm', '--force', '--volumes']);
  }

  async #change(verb: string, args: readonly string[], signal?: AbortSignal): Promise<boolean> {
    for (let tries = 1; ; tries += 1) {
      const outcome = await attemptOn(this.engine, [...args, this.id], { signal });
      if (outcome.succeeded || saysMissing(outcome)) return outcome.succeeded;
      // The engine refuses while the container stops by itself, or another caller is at it.
      if (tries === 5) throw refusal(this.engine, `${verb} container ${this.id.slice(0, 12)}`, outcome);
      await sleep(tries * 100);
    }
  }
}

/** The container that bears the sandbox's labels. A record has no id until the engine has given one. */
export async function lookUp(stored: StoredSandbox, signal?: AbortSignal): Promise<Inspected | undefined> {
  const [{ engine, id }, proof] = [whereabouts(stored), proofOf(stored.record)];
  const found = await (id ? inspect(engine, 'container', [id], signal) : labelled(engine, 'container', proof, signal));
  return found.find((one) => bears(one, proof));
}

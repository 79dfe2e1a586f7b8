import { errAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { filesAreLost, SandboxError } from '../support/errors/sandbox-error.ts';
import type { Checkout, Exit, Provider, Sandbox } from '../support/generated/types.ts';
import { noFindings } from '../workspace/saved/findings.ts';
import { keep } from '../workspace/saved/keep.ts';
import { noteCutOff, noteEnded, noteWorking } from './activity.ts';
import { type Invocation, programFor } from './agents/program.ts';
import { whileWatching } from './blocked.ts';
import { type Foreground, runInForeground } from './foreground.ts';
import { createForPlan, type SetupObserver } from './fresh.ts';
import { type HandedOver, handOver } from './hand-over.ts';
import type { Plan } from './plan/settle.ts';
import { holdPorts } from './ports/hold.ts';
import { type StartPlace, startPlace } from './start-place.ts';

export interface Run extends SetupObserver {
  readonly provider: Provider;
  readonly plan: Plan;
  readonly id: string | undefined;
  readonly keep: boolean;
  readonly command: Omit<Foreground, 'cwd' | 'env' | 'timeoutMs' | 'endJobs'>;
  readonly onStep: (step: 'create' | 'checkout' | 'command' | 'patch' | 'cleanUp', id?: string) => void;
  /** Tells where the plan's ports are. */
  readonly onNotice: (notice: string) => void;
  /** Resolves only once the patch is safe. There is none if the program never started. */
  readonly deliver: (patch: AsyncIterable<Uint8Array> | undefined, finished: Finished) => Fallible<void>;
}

export interface Finished extends Exit {
  readonly id: string;
  readonly kept: boolean;
}

export interface RunOutcome extends Finished, HandedOver {}

interface Site {
  sandbox: Sandbox;
  checkout: Checkout;
  readonly place: StartPlace & Invocation;
}

/** A stop ends what a sandbox that has hung could not, and leaves its files. */
async function restart({ provider, plan }: Run, site: Site): Promise<void> {
  await unwrap(site.sandbox.stop());
  site.sandbox = await unwrap(provider.resume({ id: site.sandbox.id }));
  const { sandbox, checkout } = site;
  site.checkout = await unwrap(plan.workspace.open({ sessionId: checkout.sessionId, sandbox, resume: true }));
}

async function work(run: Run, site: Site): Promise<RunOutcome> {
  const { id } = site.sandbox;
  const command = { ...run.command, ...site.place, timeoutMs: run.plan.timeoutMs, endJobs: true };
  await noteWorking(site.sandbox);
  const { exit, started, hung } = await whileWatching(site.sandbox, run.onBlocked, () => {
    run.onStep('command', id);
    return unwrap(
      runInForeground(site.sandbox, command).orElse((error) => noteCutOff(site.sandbox).andThen(() => errAsync(error))),
    );
  });
  if (!started) {
    if (run.keep) await noteEnded(site.sandbox, exit.exitCode);
    const finished = { id, ...exit, kept: run.keep };
    await unwrap(run.deliver(undefined, finished));
    return { ...finished, findings: noFindings };
  }
  run.onStep('patch', id);
  if (hung) await restart(run, site);
  const result = await handOver(site.sandbox, site.checkout, run.keep, (patch, kept) =>
    run.deliver(patch, { id, ...exit, kept }),
  );
  if (result.isErr() || !result.value.saved) await noteEnded(site.sandbox, exit.exitCode);
  if (result.isErr()) throw result.error;
  const handed = result.value;
  return { id, ...exit, kept: handed.saved === undefined, ...handed };
}

/**
 * Runs a command in a fresh checkout and saves its patch. Once the command may have run, a failure keeps the
 * sandbox, and the error has its id in `details.kept`.
 */
export const runForPatch = (run: Run): Fallible<RunOutcome> =>
  attempt(async () => {
    const { provider, plan, id } = run;
    const signal = run.command.interrupt;
    run.onStep('create');
    const sandbox = await unwrap(createForPlan(provider, plan, { id, signal, program: run.command.argv?.[0] }, run));
    if (run.keep) await keep(sandbox);
    run.onStep('checkout');
    const opened = await plan.workspace.open({ sessionId: 'run', sandbox, signal }).andThen((checkout) =>
      startPlace(sandbox, checkout.directory, plan.subfolder, plan.env).andThen((place) =>
        programFor(sandbox, plan, { words: run.command.argv ?? [], place, mode: 'unattended' }).map((program) => ({
          checkout,
          place: { ...place, ...program },
        })),
      ),
    );
    if (opened.isErr()) {
      await sandbox.destroy();
      throw opened.error;
    }

    const site: Site = { sandbox, ...opened.value };
    const ports = await attempt(() => holdPorts(sandbox, plan));
    if (ports.isErr()) {
      await sandbox.destroy();
      throw ports.error;
    }
    for (const notice of ports.value.notices) run.onNotice(notice);
    await using _ports = { [Symbol.asyncDispose]: ports.value.release };
    const finished = await attempt(() => work(run, site));
    if (finished.isErr()) {
      const { code, message, details } = finished.error;
      // Only a command that has not started yet is aborted.
      const isEmpty = code === 'Aborted' || filesAreLost(finished.error);
      await (isEmpty ? site.sandbox.destroy() : site.sandbox.stop());
      if (isEmpty) throw finished.error;
      throw new SandboxError(code, message, { cause: finished.error, details: { ...details, kept: sandbox.id } });
    }
    run.onStep('cleanUp');
    if (run.keep) await unwrap(site.sandbox.close());
    else await unwrap(finished.value.kept ? site.sandbox.stop() : site.sandbox.destroy());
    return finished.value;
  });

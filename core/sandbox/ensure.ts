import { setTimeout as sleep } from 'node:timers/promises';
import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { checkAborted, SandboxError } from '../support/errors/sandbox-error.ts';
import type { Provider, ProviderCreateInput, ProviderEnsureInput, Sandbox } from '../support/generated/types.ts';
import type { Driver, Placement } from '../support/seam/driver.ts';
import { keep } from '../workspace/saved/keep.ts';
import { isAbandoned, silenceMs } from './abandoned.ts';

/** How often the id may turn out taken, with no sandbox to be found, before that is no race with a removal. */
const mostMisses = 3;

const cannotFind = ({ message }: SandboxError): SandboxError =>
  new SandboxError('Unsupported', message, { details: { needs: 'find' } });

/** Marks a framework's call, which promises nothing about rivals in other processes. */
const bestEffort: unique symbol = Symbol('best effort');

/** Refuses a place where rivals would not all get the same, prepared sandbox. */
function requireSharing(input: ProviderEnsureInput, { rivals }: Pick<Placement, 'rivals'>): Fallible<void> {
  if (bestEffort in input || !rivals || (rivals === 'may come early' && !input.template)) return okAsync();
  const message =
    rivals === 'cannot find it'
      ? 'This provider chooses its own ids, so no other process would find the sandbox. Use `create`.'
      : 'This provider stores no record, so a rival could get the sandbox before its template has run. Leave `template` out, or use `create`.';
  return errAsync(new SandboxError('Unsupported', message));
}

interface Ways {
  /** Takes over from a preparer that has died. Fails with `AlreadyExists` if a rival is faster. */
  create(admit: (placement: Placement) => Fallible<void>): Fallible<Sandbox>;
  open(placement: Placement): Fallible<Sandbox>;
}

/** Opens the sandbox once it is prepared, or creates it. Of rivals, the store lets only one do that. */
export const ensure = (driver: Driver, input: ProviderEnsureInput, ways: Ways): Fallible<Sandbox> =>
  attempt(async () => {
    const { id, network, signal } = input;
    await unwrap(requireSharing(input, driver));
    // The sandbox may have been made under a looser policy.
    const restrict = (sandbox: Sandbox): Fallible<void> =>
      network ? sandbox.setNetworkPolicy({ policy: network, signal }).orTee(() => sandbox.close()) : okAsync();
    let [misses, firstMiss] = [0, 0];

    for (let pauseMs = 25; ; pauseMs = Math.min(pauseMs * 1.5, 1000)) {
      const found = await driver.find(id, signal);
      let absence = found.isErr() ? found.error : undefined;
      if (absence?.code === 'Unsupported') throw cannotFind(absence);
      if (found.isOk()) await unwrap(requireSharing(input, found.value));
      if (found.isOk() && found.value.settings.prepared) {
        const opened = await ways.open(found.value).andThrough(restrict).andThrough(keep);
        if (opened.isOk()) return opened.value;
        absence = opened.error;
        if (absence.code !== 'NotFound') throw absence;
      }
      // Another framework's provider may tell of a missing sandbox with any error.
      if (absence && absence.code !== 'NotFound' && absence.code !== 'Failed') throw absence;
      if (!absence) misses = 0;

      if (absence || (found.isOk() && (await isAbandoned(found.value)).unwrapOr(false))) {
        const created = await ways.create((placement) => requireSharing(input, placement));
        if (created.isOk() || created.error.code !== 'AlreadyExists') return unwrap(created);
        if (absence && misses++ === 0) firstMiss = performance.now();
        const mayArrive = found.isErr() && driver.machineComesFirst && performance.now() - firstMiss < silenceMs;
        if (absence && misses >= mostMisses && !(mayArrive && absence.code === 'NotFound')) {
          // What has the id may be no sandbox, such as a Coder workspace of someone else's.
          throw found.isErr() && absence.code === 'NotFound' ? created.error : absence;
        }
      }
      await sleep(pauseMs, undefined, { signal }).catch(() => checkAborted(signal));
    }
  });

/** For frameworks, which may give no id, and must also work with a provider that finds nothing again. */
export function ensureOrCreate(provider: Provider, input: ProviderCreateInput): Fallible<Sandbox> {
  const create = (): Fallible<Sandbox> => provider.create(input).andThrough(keep);
  if (input.id === undefined) return create();
  const marked = { ...input, id: input.id, [bestEffort]: true };
  return provider.ensure(marked).orElse((error) => (error.details.needs === 'find' ? create() : errAsync(error)));
}

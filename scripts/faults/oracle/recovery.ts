import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Provider, Sandbox } from '../../../core/index.ts';
import { unwrap, whenMissing } from '../../../core/support/errors/result.ts';
import { exchange } from '../exchange.ts';
import { namesIn } from '../grounds/machine.ts';
import { isExchange } from '../plan.ts';
import * as work from '../workload.ts';
import { checkRepeated } from './exchanges.ts';
import { checkFreshCheckout, checkKeepsake, checkPatch } from './files.ts';
import { check, type History, tried } from './verdict.ts';

async function useCheckout(history: History, provider: Provider, sandbox: Sandbox): Promise<void> {
  const { operation } = history.plan;
  const resume = !tried(history, 'open');
  const checkout = await unwrap(work.workspace().open({ sessionId: work.ids.session, sandbox, resume }));
  if (!resume) checkFreshCheckout(history);
  if (isExchange(operation)) checkRepeated(history, operation, await exchange(operation, provider, checkout));
  checkPatch(history, Buffer.from(await unwrap(checkout.changes())).toString());
}

/** They lie in a layer, which only a jail shows. */
async function checkDependencies(history: History, sandbox: Sandbox): Promise<void> {
  if (!history.plan.layered || tried(history, 'create')) return;
  const { stdout } = await unwrap(sandbox.exec({ command: 'ls node_modules | wc -l' }));
  check(Number(stdout) === work.dependencies, 'lost write', `"${sandbox.id}" has ${stdout.trim()} dependencies`);
}

/** Whatever was stored must be whole, and a template that was cut short must be prepared again. */
async function useCopies(history: History, provider: Provider): Promise<void> {
  const snapshots = (await unwrap(provider.listSnapshots())).filter(({ kind }) => kind === 'snapshot');
  for (const { snapshot } of history.calls.map(({ journal }) => journal)) {
    check(!snapshot || snapshots.some(({ id }) => id === snapshot), 'lost write', 'the snapshot is gone');
  }
  const origins = snapshots.map(({ id }) => ({ snapshot: id }));
  for (const origin of tried(history, 'template') ? [{ template: work.template }] : origins) {
    const copy = await unwrap(provider.create(origin));
    checkKeepsake(history, copy.id);
    await checkDependencies(history, copy);
    await unwrap(copy.destroy());
  }
}

/** No layer outlasts them, and what a killed caller left, which is made old enough for `prune`. */
async function removeSnapshots(provider: Provider): Promise<void> {
  await unwrap(provider.pruneSnapshots({ unusedForMs: 0 }));
  const { store } = work.paths;
  for (const name of namesIn(store)) utimesSync(join(store, name), 0, 0);
  await unwrap(provider.prune({ olderThanMs: 0 }));
  const left = namesIn(join(store, '.layers'));
  check(left.length === 0, 'orphan', `the layers ${left} have no user`);
}

/** As a new process would: destroys each sandbox that is left, most often after resuming it and working in it. */
export async function recover(history: History, provider: Provider): Promise<void> {
  if (tried(history, 'snapshot', 'template')) await useCopies(history, provider);
  for (const { id } of await unwrap(provider.list())) {
    if (!history.plan.resumed) {
      await unwrap(provider.destroy({ id }));
      continue;
    }
    const [sandbox] = await work.takeUp(provider, id, history.plan);
    if (!sandbox) continue;
    try {
      const { stdout } = await unwrap(sandbox.exec({ argv: ['echo', 'alive'] }));
      check(stdout === 'alive\n', 'unrecoverable', `"${id}" runs no command`);
      await checkDependencies(history, sandbox);
      if (history.plan.checkout) await useCheckout(history, provider, sandbox);
      await unwrap(sandbox.destroy());
    } finally {
      await sandbox.close();
    }
  }
  // A pod whose removal was cut short is not listed. `prune` would finish that too, but only after a minute.
  if (history.plan.place === 'pod')
    await unwrap(provider.destroy({ id: work.ids.sandbox }).orElse(whenMissing(undefined)));
  if (history.plan.layered || history.plan.place === 'container') await removeSnapshots(provider);
}

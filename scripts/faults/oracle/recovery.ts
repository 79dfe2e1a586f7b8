import { createWorkspace, hostRepository, type Provider, type Sandbox } from '../../../core/index.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import * as work from '../workload.ts';
import { checkFreshCheckout, checkKeepsake, checkPatch } from './files.ts';
import { check, type History, tried } from './verdict.ts';

async function useCheckout(history: History, sandbox: Sandbox): Promise<void> {
  const workspace = createWorkspace({ source: hostRepository({ path: work.paths.source }) });
  const resume = !tried(history, 'open');
  const checkout = await unwrap(workspace.open({ sessionId: work.ids.session, sandbox, resume }));
  if (!resume) checkFreshCheckout();
  checkPatch(Buffer.from(await unwrap(checkout.changes())).toString());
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
    checkKeepsake(copy.id);
    await unwrap(copy.destroy());
  }
}

/** As a new process would: destroys each sandbox that is left, most often after resuming it and working in it. */
export async function recover(history: History, provider: Provider): Promise<void> {
  if (tried(history, 'snapshot', 'template')) await useCopies(history, provider);
  for (const { id } of await unwrap(provider.list())) {
    if (!history.plan.resumed && !history.plan.checkout) {
      await unwrap(provider.destroy({ id }));
      continue;
    }
    const sandbox = await unwrap(provider.resume({ id }));
    try {
      const { stdout } = await unwrap(sandbox.exec({ argv: ['echo', 'alive'] }));
      check(stdout === 'alive\n', 'unrecoverable', `"${id}" runs no command`);
      if (history.plan.checkout) await useCheckout(history, sandbox);
      await unwrap(sandbox.destroy());
    } finally {
      await sandbox.close();
    }
  }
}

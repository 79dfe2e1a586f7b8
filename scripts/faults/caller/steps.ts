import type { Checkout, Provider, Sandbox } from '../../../core/index.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { exchange } from '../exchange.ts';
import type { Journal, Order } from '../journal.ts';
import { isExchange, type Plan } from '../plan.ts';
import * as work from '../workload.ts';

const id = work.ids.sandbox;
const held: Sandbox[] = [];
let checkout: Checkout | undefined;

function sandbox(): Sandbox {
  if (held[0] === undefined) throw new Error('This caller holds no sandbox.');
  return held[0];
}

async function open(): Promise<Checkout> {
  checkout = await unwrap(work.workspace().open({ sessionId: work.ids.session, sandbox: sandbox() }));
  return checkout;
}

/** The recovery that a second fault strikes. The oracle's own comes after it. */
async function recover(plan: Plan, provider: Provider): Promise<Journal> {
  const { operation, resumed } = plan;
  if (operation === 'template') await unwrap((await unwrap(provider.create({ template: work.template }))).close());
  for (const listed of await unwrap(provider.list())) {
    if (resumed) held.push(...(await work.takeUp(provider, listed.id, plan)));
    else await unwrap(provider.destroy({ id: listed.id }));
  }
  for (const handle of held) await unwrap(handle.exec({ argv: ['true'] }));
  if (!plan.checkout || held.length === 0) return {};
  const opened = await open();
  if (isExchange(operation)) return exchange(operation, provider, opened);
  await unwrap(opened.changes());
  return {};
}

export async function perform({ step, plan, login, role }: Order, note: (facts: Journal) => void): Promise<unknown> {
  const provider = work.providerOf(plan, login);
  const network = plan.gateway ? { mode: 'custom' as const, allowedHosts: [work.allowedHost] } : undefined;
  const write = (path: string, content: string): Promise<void> => unwrap(sandbox().writeFile({ path, content }));
  const { operation } = plan;
  const edits = isExchange(operation) ? `${work.commitAndClash} && ${work.edits}` : work.edits;
  if (isExchange(step)) return note(await exchange(step, provider, checkout ?? (await open())));
  switch (step) {
    case 'prepare':
      if (operation === 'create' || operation === 'template') return;
      held.push(await unwrap(provider.create({ id, network })));
      await write('keepsake', work.keepsake);
      if (plan.layered) {
        await unwrap(sandbox().exec({ command: work.install }));
        // Only an idle sandbox makes a layer. For a copy, that is to happen under the fault.
        if (operation === 'snapshot' || operation === 'fork') return;
        await unwrap(provider.removeSnapshot({ id: (await unwrap(sandbox().snapshot())).id }));
      }
      if (operation === 'resume') return unwrap(sandbox().stop());
      if (plan.checkout && operation !== 'open') await unwrap((await open()).exec({ command: edits }));
      if (operation === 'write') return write(work.dataFile(plan), work.contentOf(0));
      return operation === 'exec' || plan.checkout || unwrap(sandbox().exec({ command: work.startSleepers }));
    case 'join':
      if (['create', 'template', 'resume', 'stop', 'destroy'].includes(plan.rival ?? '')) return;
      held.push(await unwrap(provider.resume({ id })));
      return (plan.rival === 'changes' || isExchange(plan.rival)) && open();
    case 'recover':
      return note(await recover(plan, provider));
    case 'release':
      return Promise.all(held.splice(0).map((handle) => handle.close()));
    case 'create':
      return held.push(await unwrap(provider.create({ id, network })));
    case 'template':
      return held.push(await unwrap(provider.create({ id: role ? work.ids.fork : id, template: work.template })));
    case 'resume': {
      const envName = `ADDED_BY_${role}`;
      held.push(await unwrap(provider.resume({ id, env: { [envName]: 'yes' } })));
      return note({ envName });
    }
    case 'write':
      for (let version = 100 * role + 1; version % 100 <= 5; version += 1) {
        note({ writing: version });
        await write(work.dataFile(plan), work.contentOf(version));
        note({ written: version });
      }
      return;
    case 'exec':
      return note({ ran: await unwrap(sandbox().exec({ command: work.command })) });
    case 'configure':
      for (const ports of [[4000], [4000, 4001], [4000, 4001, 4002]]) {
        await unwrap(sandbox().setPorts({ ports }));
        note({ ports });
      }
      if (plan.gateway) {
        const rule = { match: { host: work.allowedHost }, transform: { headers: { authorization: 'dummy' } } };
        await unwrap(sandbox().addRequestTransformations({ transformations: [rule] }));
        note({ secretHost: work.allowedHost });
      }
      return;
    case 'open':
      return open();
    case 'changes':
      return note({ patch: Buffer.from(await unwrap((checkout ?? (await open())).changes())).toString() });
    case 'stop':
    case 'destroy':
      // The first caller goes through its handle, and its rival by the id.
      return unwrap(role === 0 ? sandbox()[step]() : provider[step]({ id }));
    case 'snapshot':
      return note({ snapshot: (await unwrap(sandbox().snapshot())).id });
    case 'fork':
      return held.push(await unwrap(sandbox().fork({ id: work.ids.fork })));
  }
}

// Runs in the guest: checks what earlier boots were promised, and then works until the power goes.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import type { ResultAsync } from 'neverthrow';
import type * as Sandbay from '../../core/index.ts';
import { cue, type Fact, type Job, type Message, type Orders } from './protocol.ts';

const entry = '/package/dist/index.js';
const sandbay: typeof Sandbay = await import(entry);
const { boot, job, facts }: Orders = JSON.parse(readFileSync('/share/orders.json', 'utf8'));

const store = '/disk/store';
const local = sandbay.local({ directory: store });
const workspace = sandbay.createWorkspace({ source: sandbay.hostRepository({ path: '/share/project' }) });

const say = (message: Message): void => void writeSync(1, `${cue}${JSON.stringify(message)}\n`);
const acknowledge = (kind: Fact['kind'], id: string, path?: string): void =>
  say({ acknowledged: { kind, id, boot, ...(path && { path }) } });

async function must<T>(pending: ResultAsync<T, Error>): Promise<T> {
  const result = await pending;
  if (result.isErr()) throw result.error;
  return result.value;
}

// Read here, since Sandbay itself would fall back on the spare.
const recordOf = (id: string): { id: string; ports: number[] } =>
  JSON.parse(readFileSync(`${store}/${id}/sandbox.json`, 'utf8'));
const holdsId = ({ id, path = '' }: Fact): boolean => readFileSync(path, 'utf8') === id;
const addsId = (patch: Uint8Array, id: string): boolean => Buffer.from(patch).includes(`\n+${id}\n`);

const holds: Record<Fact['kind'], (fact: Fact) => boolean | Promise<boolean>> = {
  sandbox: ({ id }) => recordOf(id).id === id,
  ports: ({ id }) => recordOf(id).ports.includes(4000),
  file: holdsId,
  snapshot: async (fact) => {
    const all = await must(sandbay.native({ directory: store }).listSnapshots());
    return holdsId(fact) && all.some(({ label }) => label === fact.id);
  },
  closed: async ({ id, boot: made }) => {
    // A host takes long to start here, so only the next boot does this.
    if (made < boot - 1) return true;
    await using sandbox = await must(local.resume({ id }));
    return addsId((await must(workspace.recover({ sessionId: 's', sandbox }))).patch, id);
  },
  saved: async ({ id }) => addsId(await must(sandbay.savedPatches().read({ id })), id),
};

async function create(provider: Sandbay.Provider, id: string): Promise<Sandbay.Sandbox> {
  const sandbox = await must(provider.create({ id }));
  acknowledge('sandbox', id);
  return sandbox;
}

async function write(sandbox: Sandbay.Sandbox, path: string): Promise<void> {
  await must(sandbox.writeFile({ path, content: sandbox.id }));
  acknowledge('file', sandbox.id, `${sandbox.root}/${path}`);
}

async function edit(sandbox: Sandbay.Sandbox): Promise<Sandbay.Checkout> {
  const checkout = await must(workspace.open({ sessionId: 's', sandbox }));
  await must(checkout.exec({ argv: ['sh', '-c', 'echo "$0" >work', sandbox.id] }));
  return checkout;
}

const rounds: Record<Job, (id: string) => Promise<void>> = {
  create: async (id) => {
    const sandbox = await create(local, id);
    await write(sandbox, 'one');
    await must(sandbox.setPorts({ ports: [4000] }));
    acknowledge('ports', id);
    await write(sandbox, 'new/folder/two');
  },
  snapshot: async (id) => {
    const sandbox = await create(sandbay.native({ directory: store }), id);
    await must(sandbox.exec({ argv: ['sh', '-c', 'printf %s "$0" >work', id] }));
    const snapshot = await must(sandbox.snapshot({ label: id }));
    acknowledge('snapshot', id, `${store}/.snapshots/${snapshot.id}/workspace/work`);
    await write(sandbox, 'one');
  },
  closed: async (id) => {
    await must((await edit(await create(local, id))).close());
    acknowledge('closed', id);
  },
  saved: async (id) => {
    const sandbox = await must(local.create({ id }));
    await must((await edit(sandbox)).changes());
    await sandbox[Symbol.asyncDispose]();
    // Disposing gives no result. It keeps the sandbox if it cannot save.
    if (existsSync(sandbox.root)) throw new Error(`${id} was kept.`);
    acknowledge('saved', id);
    await create(local, `${id}-next`);
  },
};

for (const fact of facts) {
  try {
    if (!(await holds[fact.kind](fact))) say({ lost: fact, why: 'its content is wrong' });
  } catch (error) {
    say({ lost: fact, why: String(error) });
  }
}
say({ checked: true });
try {
  for (let round = 0; job; round += 1) await rounds[job](`${job}-${boot}-${round}`);
} catch (error) {
  say({ failed: String(error) });
}

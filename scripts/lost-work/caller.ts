// It imports only types, so Node can run it as it is, on any build.

import type * as Sandbay from '../../core/index.ts';
import type { Fallible } from '../../core/support/errors/result.ts';

export type Library = typeof Sandbay;

export interface Job {
  readonly id: string;
  readonly repository: string;
  readonly first?: string;
  readonly last: string;
  readonly readsAtEnd: boolean;
}

export async function must<T>(call: Fallible<T>): Promise<T> {
  const result = await call;
  if (result.isErr()) throw result.error;
  return result.value;
}

export interface Worked {
  readonly sandbox: Sandbay.Sandbox;
  readonly checkout: Sandbay.Checkout;
  readonly patch: string;
}

/** Runs a sequence as a program that uses the library would. */
export async function work({ local, createWorkspace, hostRepository }: Library, job: Job): Promise<Worked> {
  const sandbox = await must(local().create({ id: job.id }));
  const workspace = createWorkspace({ source: hostRepository({ path: job.repository }) });
  const checkout = await must(workspace.open({ sessionId: 'work', sandbox }));
  if (job.first !== undefined) {
    await must(checkout.exec({ argv: ['sh', '-c', job.first] }));
    await must(checkout.changes());
  }
  await must(checkout.exec({ argv: ['sh', '-c', job.last] }));
  const patch = job.readsAtEnd ? Buffer.from(await must(checkout.changes())).toString() : '';
  return { sandbox, checkout, patch };
}

// As a program, it crashes with the patch in its memory.
if (process.argv[1] === import.meta.filename) {
  const [library = '', job = ''] = process.argv.slice(2);
  await work(await import(library), JSON.parse(job));
  process.kill(process.pid, 'SIGKILL');
}

import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { link, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoring } from '../errors/convert.ts';
import { unwrap } from '../errors/result.ts';
import type { RememberedPlan } from '../generated/types.ts';
import type { Placement } from '../seam/driver.ts';
import { trustDirectory } from './directories.ts';
import { makeDirectoryDurably, writeDurably } from './durable.ts';

type Owner = Pick<Placement, 'id' | 'settings'>;
export type UnsealedPlan = Omit<RememberedPlan, 'seal'>;

const keyPath = (): string => join(trustDirectory(), 'seal.key');

const readKey = (): Promise<Buffer | undefined> => readFile(keyPath()).catch(ignoring('ENOENT'));

/** Of two callers that make one at once, both get the first. */
async function makeKey(): Promise<Buffer> {
  const draft = `${keyPath()}.${randomUUID()}`;
  await makeDirectoryDurably(trustDirectory());
  await writeDurably(draft, randomBytes(32).toString('hex'));
  await link(draft, keyPath())
    .catch(ignoring('EEXIST'))
    .finally(() => rm(draft));
  return readFile(keyPath());
}

/** It names the sandbox, so that a plan copied from another one's record grants nothing. */
function sealOf(key: Buffer, { id, settings }: Owner, plan: UnsealedPlan): string {
  const entries = plan.entries.map(({ key, text, base }) => [key, text, base]);
  const content = [id, settings.nonce, plan.repository, plan.subfolder, plan.program, entries];
  return createHmac('sha256', key).update(JSON.stringify(content)).digest('hex');
}

export const sealed = async (owner: Owner, plan: UnsealedPlan): Promise<RememberedPlan> => ({
  ...plan,
  seal: sealOf((await readKey()) ?? (await makeKey()), owner, plan),
});

/** The plan in a sandbox's record, if this user sealed it for that sandbox. */
export async function provenPlan(owner: Owner): Promise<RememberedPlan | undefined> {
  const { plan } = owner.settings;
  const key = plan && (await readKey());
  return plan && key && plan.seal === sealOf(key, owner, plan) ? plan : undefined;
}

/** A copy has its source's record, whose seal does not name it. */
export async function inheritPlan(source: Owner, copy: Placement): Promise<void> {
  const plan = await provenPlan(source);
  if (plan) await unwrap(copy.save({ plan: await sealed(copy, plan) }));
}

import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { isPublic } from '../gateway/addresses.ts';
import { otherPortRule } from '../gateway/host-rules.ts';
import { formatTarget } from '../gateway/hosts.ts';
import { meansServer } from '../gateway/widen.ts';
import { ignore } from '../support/errors/convert.ts';
import type { Denial, Sandbox } from '../support/generated/types.ts';

/** A host that the network policy refused. The sandbox chose its name. */
export interface Blocked extends Pick<Denial, 'host' | 'kind' | 'rule'> {
  /** What `--allow-host` or `allow` must be given to admit it. The first names what was blocked. */
  readonly needs: readonly string[];
  /** Absent where the sandbox's own policy is not the one in force, as in set-up. */
  readonly sandboxId?: string | undefined;
}

export interface BlockedWatch {
  /** Resolves once every host that was blocked until now has been reported. */
  catchUp(): Promise<void>;
  stop(): Promise<void>;
}

async function listedAddresses(host: string): Promise<string[]> {
  const lines = (await readFile('/etc/hosts', 'utf8').catch(() => '')).toLowerCase().split('\n');
  return lines.flatMap((line) => {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    return isIP(address) && names.includes(host) ? [address] : [];
  });
}

/** A lookup of any name that a sandbox chose would carry data out, so only the user's own settings are asked. */
async function addressesOf({ host, address, kind }: Denial): Promise<string[]> {
  const { registryAddresses } = await import('../gateway/registries/index.ts');
  const known = [...(await listedAddresses(host)), ...(await registryAddresses(host))];
  return [...new Set([...(address && kind === 'address' ? [address] : []), ...known.filter((one) => !isPublic(one))])];
}

/** One server each, except that a public name is admitted as a whole for the web, where port 80 leads on to 443. */
export async function needsOf(denial: Denial): Promise<string[]> {
  const { host, port, rule } = denial;
  const server = formatTarget(denial);
  if (meansServer(server)) return [server];
  const addresses = await addressesOf(denial).catch(() => []);
  if (addresses.length === 0 && [80, 443].includes(port) && rule !== otherPortRule) return [host];
  return [server, ...addresses.filter(isIP).map((address) => formatTarget({ host: address, port }))];
}

/** Reports each host that is blocked from now on, once and at once. It is advice, so its failure costs no work. */
export async function watchBlocked(sandbox: Sandbox, report: (blocked: Blocked) => void): Promise<BlockedWatch> {
  if (!sandbox.capabilities.networkPolicy) return { catchUp: async () => {}, stop: async () => {} };
  const list = async (): Promise<readonly Denial[]> => sandbox.listDenials().unwrapOr([]);
  const earlier = new Set((await list()).map((denial) => JSON.stringify(denial)));
  const [heard, told] = [new Set<string>(), new Set<string>()];
  let reported = Promise.resolve();
  const hear = (denial: Denial): void => {
    const key = `${formatTarget(denial)} ${denial.kind}`;
    if (heard.has(key)) return;
    heard.add(key);
    const needed = needsOf(denial);
    reported = reported.then(async () => {
      const needs = await needed;
      if (told.has(needs.join())) return;
      told.add(needs.join());
      report({ ...denial, sandboxId: sandbox.id, needs });
    });
  };
  const stopping = new AbortController();
  const denials = await sandbox.watchDenials().unwrapOr(undefined);
  denials?.pipeTo(new WritableStream({ write: hear }), { signal: stopping.signal }).catch(ignore);

  const catchUp = async (): Promise<void> => {
    for (const denial of await list()) if (!earlier.has(JSON.stringify(denial))) hear(denial);
    await reported;
  };
  return { catchUp, stop: () => catchUp().finally(() => stopping.abort()) };
}

export async function whileWatching<T>(
  sandbox: Sandbox,
  report: (blocked: Blocked) => void,
  work: () => T | PromiseLike<T>,
): Promise<T> {
  const watch = await watchBlocked(sandbox, report);
  try {
    return await work();
  } finally {
    await watch.stop();
  }
}

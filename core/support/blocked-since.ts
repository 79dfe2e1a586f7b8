import type { Sandbox } from './generated/types.ts';

/** The servers that the network policy has refused since a time, as `host:port`. It is advice, so it never fails. */
export async function blockedSince(sandbox: Pick<Sandbox, 'listDenials'>, began: string): Promise<string[]> {
  const denials = await sandbox.listDenials({ signal: AbortSignal.timeout(5000) }).unwrapOr([]);
  return [...new Set(denials.filter(({ lastAt }) => lastAt >= began).map(({ host, port }) => `${host}:${port}`))];
}

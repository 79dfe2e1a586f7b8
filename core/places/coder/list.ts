import { attempt } from '../../support/errors/result.ts';
import type { CoderOptions, SandboxSummary } from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import { readClaims } from './claims.ts';
import type { Cli } from './cli.ts';
import { nameFor, parseName, refOf, type WorkspaceName } from './names.ts';
import { pick, type Row, search } from './status.ts';
import { CoderWorkspace } from './workspace.ts';

/** Asks the workspaces that run, and goes by the claims for the rest. It starts none. */
export async function listSandboxes(
  cli: Cli,
  options: CoderOptions,
  driverInside: (workspace: CoderWorkspace) => Driver,
  signal: AbortSignal | undefined,
): Promise<SandboxSummary[]> {
  const isOurs = (id: string, ref: string): boolean => refOf(nameFor(options, id)).toLowerCase() === ref.toLowerCase();
  const fixed = typeof options.workspace === 'string' ? parseName(options.workspace) : undefined;
  const claims = await readClaims();
  const names = new Map<string, WorkspaceName>(fixed && [[refOf(fixed).toLowerCase(), fixed]]);
  for (const { id, workspace } of claims) {
    // A function may have no valid name for another provider's id.
    const ours = (await attempt(() => isOurs(id, workspace))).unwrapOr(false);
    if (ours) names.set(workspace.toLowerCase(), nameFor(options, id));
  }
  const rows = new Map<string, Row[]>();
  for (const owner of new Set([options.create?.owner ?? 'me', ...[...names.values()].map((name) => name.owner)]))
    rows.set(owner, await search(cli, `owner:${owner}`, signal));

  async function summarize(name: WorkspaceName): Promise<SandboxSummary[]> {
    const row = pick(rows.get(name.owner) ?? [], name);
    if (row === undefined) return [];
    const workspace = new CoderWorkspace(cli, name, row);
    const listed = workspace.address === undefined ? undefined : await driverInside(workspace).list(signal);
    if (listed?.isOk()) return listed.value;
    // It may have been stopped or deleted meanwhile.
    if (listed) await workspace.refresh(signal);
    if (listed?.isErr() && workspace.address !== undefined) throw listed.error;
    const claimed = workspace.exists ? claims.filter(({ workspaceId }) => workspaceId === row.id) : [];
    return claimed.map(({ id, createdAt }) => ({ id, status: 'stopped', createdAt }));
  }
  const summaries: SandboxSummary[] = [];
  // Each running workspace takes a `coder ssh`, so a few at a time.
  for (const left = [...names.values()]; left.length > 0; )
    summaries.push(...(await Promise.all(left.splice(0, 8).map(summarize))).flat());
  return summaries.sort((a, b) => (a.id < b.id ? -1 : 1));
}

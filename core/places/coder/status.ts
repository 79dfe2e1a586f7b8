import { setTimeout as sleep } from 'node:timers/promises';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import { type Cli, parseRows } from './cli.ts';
import type { WorkspaceName } from './names.ts';

export interface Agent {
  readonly name: string;
  readonly status: string;
  readonly lifecycle_state: string;
  /** Set on the agent of a dev container. */
  readonly parent_id?: string | null;
}

/** A row of `coder list`. */
export interface Row {
  readonly id: string;
  readonly name: string;
  readonly latest_build: {
    readonly status: string;
    readonly resources?: readonly { readonly agents?: readonly Agent[] | null }[] | null;
  };
}

export const search = async (cli: Cli, query: string, signal?: AbortSignal): Promise<Row[]> =>
  parseRows<Row>(await cli.query(['list', '--output=json', `--search=${query}`], signal));

/** Coder's search matches parts of names too. Names themselves ignore case. */
export const pick = (rows: readonly Row[], { name }: WorkspaceName): Row | undefined =>
  rows.find((row) => row.name.toLowerCase() === name.toLowerCase() && row.latest_build.status !== 'deleted');

export const lookUp = async (cli: Cli, name: WorkspaceName, signal?: AbortSignal): Promise<Row | undefined> =>
  pick(await search(cli, `owner:${name.owner} name:${name.name}`, signal), name);

export const isBuilding = (row: Row): boolean =>
  ['pending', 'starting', 'stopping', 'canceling', 'deleting'].includes(row.latest_build.status);

export const agentsOf = (row: Row): Agent[] => (row.latest_build.resources ?? []).flatMap((one) => one.agents ?? []);

/** Always the same one: left to itself, `coder ssh` may pick at random. */
export function agentOf(row: Row, wanted: string | undefined): Agent | undefined {
  const agents = agentsOf(row);
  const named = agents.find(({ name }) => name === (wanted ?? 'main'));
  if (named || wanted !== undefined) return named;
  return agents.filter((agent) => !agent.parent_id).sort((a, b) => (a.name < b.name ? -1 : 1))[0];
}

/** Gives a function that waits a little longer each time, and says `false` once the time is up. */
export function pauses(timeoutMs: number, signal?: AbortSignal): () => Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  let pauseMs = 50;
  return async () => {
    const left = deadline - Date.now();
    if (left <= 0) return false;
    pauseMs = Math.min(pauseMs * 2, 2000);
    await sleep(Math.min(pauseMs, left), undefined, { signal }).catch(() => checkAborted(signal));
    return true;
  };
}

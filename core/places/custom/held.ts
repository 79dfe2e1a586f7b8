import { createHash, randomUUID } from 'node:crypto';
import { errAsync, okAsync } from 'neverthrow';
import { markerName } from '../../machine/host/processes/tree.ts';
import type { ShellSettings } from '../../machine/shell/processes/processes.ts';
import { recordFormat } from '../../supervisor/store/record.ts';
import { destroyed, stopped } from '../../support/errors/endings.ts';
import { attempt } from '../../support/errors/result.ts';
import type { Connection, Driver, Placement, Settings } from '../../support/seam/driver.ts';
import { furnish, removeTmp } from './furnish.ts';

/** A machine that the shell machine drives. */
export interface Reached {
  readonly root: string;
  open(settings: ShellSettings): Connection;
}

export interface Held {
  settings: Settings & { readonly nonce: string };
  /** One object for all handles, so that each sees what a later `resume` adds. Absent while it is stopped. */
  env?: Record<string, string> | undefined;
  readonly connections: Set<Connection>;
}

/** Keeps one sandbox with no record on its machine: this process remembers it, in `all`. */
export function heldDriver(provider: string, all: Map<string, Held>, id: string, { root, open }: Reached): Driver {
  // The same in every process, and never that of another sandbox on the machine.
  const token = createHash('sha256').update(`${provider}\0${id}\0${root}`).digest('hex').slice(0, 20);
  const marker = markerName(token);

  function hold(settings: Settings): Held {
    const held = { settings: { ...settings, nonce: randomUUID() }, connections: new Set<Connection>() };
    all.set(id, held);
    return held;
  }

  function place(held: Held): Placement {
    let own: Connection | undefined;
    const stop: Placement['stop'] = () => {
      held.env = undefined;
      return open({ root, marker })
        .machine.shutdown()
        .map(() => {
          for (const other of held.connections) if (other !== own) other.close(stopped());
        });
    };
    return {
      id,
      root,
      get settings() {
        return held.settings;
      },
      save: (change) => {
        held.settings = { ...held.settings, ...change };
        return okAsync();
      },
      connect: (given, signal) =>
        attempt(async () => {
          const baseEnv = await furnish(open({ root: '/', marker }).machine, token, signal);
          held.env = Object.assign(held.env ?? {}, given);
          const connection = open({ root, marker, baseEnv, env: held.env });
          held.connections.add(connection);
          connection.closed.addEventListener('abort', () => held.connections.delete(connection));
          own = connection;
          return connection;
        }),
      stop,
      destroy: () => {
        if (all.get(id) === held) all.delete(id);
        return stop().map(() => removeTmp(open({ root: '/', marker }).machine, token));
      },
    };
  }

  return {
    capabilities: {},
    create: (_, settings) => okAsync(place(hold(settings))),
    find: () => okAsync(place(all.get(id) ?? hold({ ports: [], envNames: [], prepared: true }))),
    list: () => {
      const held = all.get(id);
      const status = held && !held.env ? 'stopped' : 'running';
      return okAsync([{ id, root, status: held?.settings.prepared === false ? 'preparing' : status }]);
    },
    inspect: () => {
      const held = all.get(id);
      if (!held) return errAsync(destroyed(id));
      return okAsync({
        running: !!held.env,
        record: { format: recordFormat, id, provider, createdAt: '', ...held.settings },
      });
    },
  };
}

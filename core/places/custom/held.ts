import { createHash, randomUUID } from 'node:crypto';
import { errAsync, okAsync } from 'neverthrow';
import { markerName } from '../../machine/host/processes/tree.ts';
import type { ShellSettings } from '../../machine/shell/processes/processes.ts';
import { recordFormat } from '../../supervisor/store/record.ts';
import { destroyed, stopped } from '../../support/errors/endings.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { Connection, Driver, Placement, Settings } from '../../support/seam/driver.ts';
import { furnish, removeTmp } from './furnish.ts';
import { PreparingMark } from './mark.ts';

/** A machine that the shell machine drives. */
export interface Reached {
  readonly root: string;
  /** The machine goes by an id that only this process knows. */
  readonly unfindable?: boolean | undefined;
  open(settings: ShellSettings): Connection;
}

export interface Held {
  settings: Settings & { readonly nonce: string };
  /** One object for all handles, so that each sees what a later `resume` adds. Absent while it is stopped. */
  env?: Record<string, string> | undefined;
  readonly connections: Set<Connection>;
  /** Another caller was preparing it, when this process last looked. */
  awaited?: boolean;
}

/** Keeps one sandbox with no record on its machine: this process remembers it, in `all`. */
export function heldDriver(provider: string, all: Map<string, Held>, id: string, reached: Reached): Driver {
  const { root, open, unfindable } = reached;
  // The same in every process, and never that of another sandbox on the machine.
  const token = createHash('sha256').update(`${provider}\0${id}\0${root}`).digest('hex').slice(0, 20);
  const marker = markerName(token);

  const mark = new PreparingMark(() => open({ root: '/', marker }).machine, token, root);

  function hold(settings: Settings): Held {
    const held = { settings: { ...settings, nonce: randomUUID() }, connections: new Set<Connection>() };
    all.set(id, held);
    return held;
  }

  function place(held: Held): Placement {
    const { preparer } = held.settings;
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
      rivals: unfindable ? 'cannot find it' : 'may come early',
      get settings() {
        return held.settings;
      },
      save: (change) =>
        (change.prepared ? mark.note('end') : okAsync()).map(() => {
          held.settings = { ...held.settings, ...change };
        }),
      noteUse: () => (held.settings.prepared ? okAsync() : mark.note('renew')),
      claimRemoval: held.awaited ? () => mark.claim(preparer) : undefined,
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
        return stop()
          .map(() => removeTmp(open({ root: '/', marker }).machine, token))
          .andThen(() => (held.settings.prepared ? okAsync() : mark.note('end')));
      },
    };
  }

  function look(): Fallible<Held> {
    const known = all.get(id);
    if (known && !known.awaited) return okAsync(known);
    return mark.preparer().map((preparer) => {
      const held = all.get(id) ?? Object.assign(hold({ ports: [], envNames: [], prepared: false }), { awaited: true });
      if (!held.awaited) return held;
      held.awaited = preparer !== undefined;
      held.settings = { ...held.settings, preparer, prepared: !held.awaited };
      return held;
    });
  }

  return {
    capabilities: {},
    create: (_, settings) =>
      (settings.prepared ? okAsync() : mark.note('begin', settings.preparer)).map(() => place(hold(settings))),
    find: () => look().map(place),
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

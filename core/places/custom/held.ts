import { createHash } from 'node:crypto';
import { okAsync } from 'neverthrow';
import { markerName } from '../../machine/host/processes/tree.ts';
import type { ShellSettings } from '../../machine/shell/processes/processes.ts';
import { stopped } from '../../support/errors/endings.ts';
import { attempt } from '../../support/errors/result.ts';
import type { Connection, Placement, Settings } from '../../support/seam/driver.ts';
import { furnish, removeTmp } from './furnish.ts';
import type { Inside } from './seam.ts';

export type Opener = (settings: ShellSettings) => Connection;

interface Held {
  settings: Settings;
  /** One object for all handles, so that each sees what a later `resume` adds. Absent while it is stopped. */
  env?: Record<string, string> | undefined;
  readonly connections: Set<Connection>;
}

/** Sandboxes that the shell machine drives with no record on their machines: this process remembers them. */
export class HeldSandboxes {
  readonly #name: string;
  readonly #all = new Map<string, Held>();
  readonly #behind = new WeakMap<Placement, Held>();

  constructor(name: string) {
    this.#name = name;
  }

  has(id: string): boolean {
    return this.#all.has(id);
  }

  inside(id: string, root: string, open: Opener): Inside {
    // The same in every process, and never that of another sandbox on the machine.
    const token = createHash('sha256').update(`${this.#name}\0${id}\0${root}`).digest('hex').slice(0, 20);
    const marker = markerName(token);
    const hold = (settings: Settings): Held => {
      const held = { settings, connections: new Set<Connection>() };
      this.#all.set(id, held);
      return held;
    };
    const place = (held: Held): Placement => {
      let own: Connection | undefined;
      const stop: Placement['stop'] = () => {
        held.env = undefined;
        return open({ root, marker })
          .machine.shutdown()
          .map(() => {
            for (const other of held.connections) if (other !== own) other.close(stopped());
          });
      };
      const placement: Placement = {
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
          if (this.#all.get(id) === held) this.#all.delete(id);
          return stop().map(() => removeTmp(open({ root: '/', marker }).machine, token));
        },
      };
      this.#behind.set(placement, held);
      return placement;
    };
    return {
      create: async (settings) => place(hold(settings)),
      find: async () => place(this.#all.get(id) ?? hold({ ports: [], envNames: [], prepared: true })),
      summary: async () => {
        const held = this.#all.get(id);
        const status = held && !held.env ? 'stopped' : 'running';
        return { id, root, status: held?.settings.prepared === false ? 'preparing' : status };
      },
      tenant: async (placement) => {
        if (!this.#all.has(id)) return 'none';
        return this.#all.get(id) === this.#behind.get(placement) ? 'same' : 'later';
      },
    };
  }
}

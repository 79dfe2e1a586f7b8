import { existsSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { limits } from '../../../../spec/limits.ts';
import { toWire } from '../../../machine/host/wire/errors.ts';
import { replaceFile } from '../../../support/caller/replace-file.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { gatewayReply } from '../../../support/generated/checks.ts';
import type { Denial } from '../../../support/generated/types.ts';
import { parseLine, sendLine } from '../lines.ts';

const keyOf = ({ host, port, rule }: Pick<Denial, 'host' | 'port' | 'rule'>): string =>
  JSON.stringify([host, port, rule]);

const overflow = new SandboxError(
  'LimitExceeded',
  `More than ${limits.pendingEvents} denials are unread. Read them faster, or use \`listDenials\`.`,
);

/** The recent denials, and those who watch for more. */
export class Denials {
  readonly #path: string;
  readonly #recent = new Map<string, Denial>();
  /** How many events each watcher has yet to take. */
  readonly #watchers = new Map<Socket, { unread: number }>();

  constructor(path: string) {
    this.#path = path;
    const earlier = existsSync(path) ? parseLine(gatewayReply, readFileSync(path, 'utf8')).denials : [];
    for (const denial of earlier ?? []) this.#recent.set(keyOf(denial), denial);
  }

  list(): Denial[] {
    return [...this.#recent.values()];
  }

  record({ host, port, address, rule, kind }: Omit<Denial, 'count' | 'lastAt'>): void {
    const key = keyOf({ host, port, rule });
    const count = (this.#recent.get(key)?.count ?? 0) + 1;
    const denial = { host, port, address, rule, kind, count, lastAt: new Date().toISOString() };
    this.#recent.delete(key);
    this.#recent.set(key, denial);
    const [oldest = ''] = this.#recent.keys();
    if (this.#recent.size > limits.denials) this.#recent.delete(oldest);
    for (const [socket, backlog] of this.#watchers) {
      if (backlog.unread < limits.pendingEvents) {
        backlog.unread = sendLine(socket, { denials: [denial] }) ? 0 : backlog.unread + 1;
        continue;
      }
      this.#watchers.delete(socket);
      sendLine(socket, { error: toWire(overflow) });
      socket.end();
    }
  }

  watch(socket: Socket): void {
    if (socket.destroyed) return;
    this.#watchers.set(socket, { unread: 0 });
    socket.once('close', () => this.#watchers.delete(socket));
  }

  /** Leaves them for the next gateway. */
  keep(): void {
    if (this.#recent.size > 0) replaceFile(this.#path, JSON.stringify({ denials: this.list() }));
  }
}

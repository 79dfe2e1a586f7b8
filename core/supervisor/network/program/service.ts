import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { leastIdleInJailMs } from '../../../machine/host/program/use.ts';
import { HostSocket } from '../../../machine/host/start/socket.ts';
import { toWire } from '../../../machine/host/wire/errors.ts';
import { takingTurns } from '../../../support/async/turns.ts';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { gatewayRequest } from '../../../support/generated/checks.ts';
import type { GatewayRequest, GatewaySettings, NetworkPolicy } from '../../../support/generated/types.ts';
import { lastUseBy } from '../../store/last-use.ts';
import { logsOf } from '../../store/store.ts';
import { GatewayFiles, sharedNames } from '../files.ts';
import { linesOf, parseLine, sendLine } from '../lines.ts';
import { Denials } from './denials.ts';
import { Enforcer } from './enforcer.ts';
import { Inlet } from './inlet.ts';

const checkMs = 1000;

/** Answers callers, one request at a time, and decides when to exit. */
export class Service {
  readonly #settings: GatewaySettings;
  readonly #files: GatewayFiles;
  readonly #denials: Denials;
  readonly #inTurn = takingTurns();
  #enforcer: Enforcer | undefined;
  #inlet: Inlet | undefined;
  #callers = 0;

  constructor(settings: GatewaySettings) {
    this.#settings = settings;
    this.#files = new GatewayFiles(settings.token);
    this.#denials = new Denials(this.#files.denials);
    this.#checkLater();
  }

  async serve(socket: Socket): Promise<void> {
    this.#callers += 1;
    const lines = linesOf(socket);
    const next = (): Promise<IteratorResult<string, unknown> | undefined> => lines.next().catch(() => undefined);
    let lent: NetworkPolicy | undefined;
    try {
      const first = await next();
      if (first === undefined || first.done) return;
      const request = parseLine(gatewayRequest, first.value);
      lent = request.policy;
      const enforcer = await this.#inTurn(() => this.#enforce(request));
      // Out of turn: a slow engine must not hold up another caller's stricter policy.
      if (request.inlet) {
        this.#inlet ??= new Inlet(request.inlet, join(this.#files.shared, sharedNames.socket));
        await this.#inlet.open(request.inlet);
      }
      const denials = request.action === 'list' ? this.#denials.list() : undefined;
      sendLine(socket, { missingSecrets: enforcer.missingSecrets, denials });
      if (request.action === 'watch') this.#denials.watch(socket);
      await next();
    } catch (error) {
      sendLine(socket, { error: toWire(toSandboxError(error, 'change the sandbox’s network')) });
    } finally {
      await this.#inTurn(async () => lent && this.#enforcer?.takeBack(lent)).catch(() => {});
      socket.end();
      this.#callers -= 1;
    }
  }

  async #enforce(request: GatewayRequest): Promise<Enforcer> {
    const { action, policy } = request;
    this.#enforcer ??= await Enforcer.start(this.#settings, this.#files, request, this.#denials);
    await this.#enforcer.refresh();
    if (action === 'lend' && policy) this.#enforcer.lend(policy);
    if (action === 'set' || action === 'add') await this.#enforcer.transform(request);
    return this.#enforcer;
  }

  #checkLater(): void {
    setTimeout(async () => {
      // A caller may have stored a policy, and died before it said so.
      await this.#inTurn(async () => this.#enforcer?.refresh()).catch(() => {});
      await this.#exitIfIdle().catch(() => {});
      this.#checkLater();
    }, checkMs);
  }

  get #needed(): boolean {
    if (this.#inlet?.state === 'gone') return false;
    if (this.#callers > 0 || this.#inlet?.state === 'running') return true;
    return this.#enforcer?.holdsSecrets === true && !this.#overdue;
  }

  get #overdue(): boolean {
    const { directory, idleStopMs } = this.#settings;
    if (idleStopMs === undefined) return false;
    const usedAt = Math.max(lastUseBy(directory, logsOf({ directory })), this.#inlet?.usedAt ?? 0);
    return Date.now() - usedAt >= Math.max(idleStopMs, leastIdleInJailMs);
  }

  async #exitIfIdle(): Promise<void> {
    // Nobody can reach it, or nobody has a use for it.
    if (![this.#files.shared, this.#settings.directory].every(existsSync)) process.exit();
    if (this.#needed || (await new HostSocket(this.#settings.token).connect())?.destroy() || this.#needed) return;
    try {
      this.#denials.keep();
    } finally {
      process.exit();
    }
  }
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Gateway } from '../../../gateway/gateway.ts';
import { compilePolicy } from '../../../gateway/policy.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type {
  GatewayRequest,
  GatewaySettings,
  NetworkPolicy,
  SandboxRecord,
} from '../../../support/generated/types.ts';
import { readRecord, updateRecord } from '../../store/record.ts';
import { type GatewayFiles, sharedNames } from '../files.ts';
import { readAuthority, systemRoots } from '../trust.ts';
import type { Denials } from './denials.ts';

const denyAll: NetworkPolicy = { mode: 'deny-all' };

/** Keeps the gateway in step with the sandbox's record. Its owner makes one call at a time. */
export class Enforcer {
  readonly #settings: GatewaySettings;
  readonly #gateway: Gateway;
  #lent: NetworkPolicy | undefined;
  #inForce = JSON.stringify(denyAll);
  #storedHosts: readonly string[] = [];

  private constructor(settings: GatewaySettings, gateway: Gateway) {
    this.#settings = settings;
    this.#gateway = gateway;
  }

  /** Opens the jail's way out, with all denied. The first caller's proxies and authorities are those that it uses. */
  static async start(
    settings: GatewaySettings,
    files: GatewayFiles,
    first: GatewayRequest,
    denials: Denials,
  ): Promise<Enforcer> {
    const gateway = new Gateway({
      policy: denyAll,
      authority: readAuthority(files),
      upstream: {
        env: first.proxies,
        extraCertificates: [...new Set([...first.certificates, ...(await systemRoots())])],
      },
      onDenial: (denial) => denials.record(denial),
    });
    const temporary = join(files.control.directory, randomBytes(6).toString('hex'));
    const server = createServer({ allowHalfOpen: true }, (socket) => gateway.accept(socket));
    await once(server.listen(temporary), 'listening');
    // Failing to accept one connection, for want of descriptors, must not end the others.
    server.on('error', () => {});
    renameSync(temporary, join(files.shared, sharedNames.socket));
    return new Enforcer(settings, gateway);
  }

  get holdsSecrets(): boolean {
    return this.#gateway.secretHosts.length > 0;
  }

  get missingSecrets(): string[] {
    const held = this.#gateway.secretHosts;
    return this.#storedHosts.filter((host) => !held.includes(host));
  }

  /** A record that is gone, damaged or invalid allows nothing. */
  async refresh(): Promise<void> {
    try {
      const record = this.#own(await readRecord(this.#settings.directory));
      this.#storedHosts = record.secretHosts ?? [];
      this.#apply(this.#lent ?? record.network ?? denyAll);
    } catch (error) {
      this.#apply(denyAll);
      throw error;
    }
  }

  lend(policy: NetworkPolicy): void {
    compilePolicy(policy);
    this.#lent = policy;
    this.#apply(policy);
  }

  async takeBack(policy: NetworkPolicy): Promise<void> {
    if (this.#lent === policy) this.#lent = undefined;
    await this.refresh();
  }

  async transform({ action, transformations = [] }: GatewayRequest): Promise<void> {
    const forgotten = action === 'set' ? [] : this.missingSecrets;
    if (action === 'set') this.#gateway.setTransformations(transformations);
    else this.#gateway.addTransformations(transformations);
    const secretHosts = [...new Set([...forgotten, ...this.#gateway.secretHosts])].sort();
    if (String(secretHosts) === String(this.#storedHosts)) return;
    const { directory } = this.#settings;
    await updateRecord(directory, async () => ({ ...this.#own(await readRecord(directory)), secretHosts }));
    this.#storedHosts = secretHosts;
  }

  #own(record: SandboxRecord | undefined): SandboxRecord {
    if (record?.nonce === this.#settings.nonce) return record;
    throw new SandboxError('NotFound', 'The sandbox was destroyed.');
  }

  #apply(policy: NetworkPolicy): void {
    if (JSON.stringify(policy) === this.#inForce) return;
    this.#gateway.setPolicy(policy);
    this.#inForce = JSON.stringify(policy);
  }
}

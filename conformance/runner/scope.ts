import { ResultAsync } from 'neverthrow';
import type { Provider, Sandbox, SavedPatches, Workspace } from '../../core/index.ts';
import { type Case, operationsOf } from '../case.ts';
import { promptly, show } from '../support/assert.ts';
import { Claims } from '../support/claims.ts';
import { Inexpressible } from '../support/partly.ts';
import type { Offers } from './types.ts';

type Kind =
  | 'Provider'
  | 'Sandbox'
  | 'SandboxProcess'
  | 'SandboxFile'
  | 'Tunnel'
  | 'Workspace'
  | 'Checkout'
  | 'RepositoryCheckout'
  | 'SavedPatches';

/** The operations that give a handle: its kind, and the method that ends it. */
const handles: Readonly<Record<string, readonly [Kind, string]>> = {
  'Provider.create': ['Sandbox', 'destroy'],
  'Provider.ensure': ['Sandbox', 'destroy'],
  'Provider.resume': ['Sandbox', 'close'],
  'Sandbox.fork': ['Sandbox', 'destroy'],
  'Sandbox.spawn': ['SandboxProcess', 'kill'],
  'Sandbox.attach': ['SandboxProcess', 'kill'],
  'Sandbox.openFile': ['SandboxFile', 'close'],
  'Sandbox.reverseTunnel': ['Tunnel', 'close'],
  'Workspace.open': ['Checkout', 'suspend'],
  'Checkout.repository': ['RepositoryCheckout', 'suspend'],
};

/** What a case that was cut short gets from its next call. */
export class CaseOver extends Error {}

/** One run of a case: holds it to the operations that it declared, and ends all that it opened. */
export class Scope {
  readonly claims = new Claims();
  readonly #declared: ReadonlySet<string>;
  readonly #limitMs: number;
  readonly #offers: Readonly<Record<string, readonly string[] | undefined>> | undefined;
  readonly #cleanUps: (() => unknown)[] = [];
  readonly #creating: unknown[] = [];
  #over = false;
  #cleaned = false;

  constructor(one: Case, limitMs: number, offers: Offers | undefined) {
    this.#offers = offers;
    this.#declared = new Set(operationsOf(one));
    this.#limitMs = limitMs;
  }

  readonly defer = (cleanUp: () => unknown): void => {
    // A case that ran out of time can still be handed a sandbox.
    if (this.#cleaned) void this.#attempt(cleanUp);
    else this.#cleanUps.push(cleanUp);
  };

  provider = (provider: Provider): Provider => this.#watch('Provider', provider);
  sandbox = (sandbox: Sandbox): Sandbox => this.#watch('Sandbox', sandbox);
  workspace = (workspace: Workspace): Workspace => this.#watch('Workspace', workspace);
  savedPatches = (saved: SavedPatches): SavedPatches => this.#watch('SavedPatches', saved);

  /** Gives what went wrong. */
  async close(): Promise<string[]> {
    this.#over = true;
    // The process may exit right after, which would leave a sandbox that is still on its way.
    await promptly('Creating', Promise.allSettled(this.#creating), this.#limitMs).catch(() => {});
    this.#cleaned = true;
    const problems: string[] = [];
    for (const cleanUp of this.#cleanUps.reverse()) problems.push(...(await this.#attempt(cleanUp)));
    return problems;
  }

  #attempt(cleanUp: () => unknown): Promise<string[]> {
    return promptly('Cleaning up', Promise.resolve().then(cleanUp), this.#limitMs).then(
      () => [],
      (error) => [`Clean-up failed. ${show(error)}`],
    );
  }

  #watch<T extends object>(kind: Kind, handle: T): T {
    // The proxy's target is an heir, since the methods of a frozen handle could not be replaced.
    return new Proxy<T>(Object.create(handle), {
      get: (_heir, key) => {
        const member: unknown = Reflect.get(handle, key);
        // Any other symbol is a field that the handle keeps for itself, and no operation.
        if (typeof member !== 'function' || (typeof key === 'symbol' && key !== Symbol.asyncDispose)) return member;
        const operation = `${kind}.${key === Symbol.asyncDispose ? 'dispose' : String(key)}`;
        return (...input: unknown[]) => {
          if (this.#over) throw new CaseOver('The case is over.');
          if (!this.#declared.has(operation)) throw new Error(`The case calls ${operation} without declaring it.`);
          this.#checkOptions(operation, input[0]);
          const result = member.apply(handle, input);
          this.claims.note(operation, result);
          const gives = handles[operation];
          if (gives === undefined) return result;
          const adopted = new ResultAsync(Promise.resolve(result)).map((opened) => this.#adopt(opened, gives));
          if (gives[1] === 'destroy') this.#creating.push(adopted);
          return adopted;
        };
      },
    });
  }

  #checkOptions(operation: string, input: unknown): void {
    const offered = this.#offers?.[operation];
    if (offered === undefined) return;
    for (const [option, value] of Object.entries(input ?? {})) {
      if (value !== undefined && !offered.includes(option)) throw new Inexpressible(`\`${option}\` of ${operation}`);
    }
  }

  #adopt(handle: unknown, [kind, ending]: readonly [Kind, string]): unknown {
    if (typeof handle !== 'object' || handle === null) return handle;
    this.defer(async () => {
      if (!(ending in handle)) return;
      const result = await Reflect.get(handle, ending).call(handle);
      // The others end with their sandbox, which the case may have stopped already.
      if (ending === 'destroy' && result.isErr()) throw result.error;
    });
    return this.#watch(kind, handle);
  }
}

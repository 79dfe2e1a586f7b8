import { checkPolicy } from '../../sandbox/network.ts';
import { takingTurns } from '../../support/async/turns.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type {
  Denial,
  GatewayFacts,
  GatewayInlet,
  GatewayReply,
  GatewayRequest,
  NetworkPolicy,
} from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import type { Network, NetworkOperations } from '../../support/seam/network.ts';
import { mapStream } from '../../support/streams/map.ts';
import { ask, askIfRunning, type Exchange, type GatewayDoor } from './channel.ts';
import { denialStream } from './denial-stream.ts';

export interface GatewayAccess {
  readonly door: GatewayDoor;
  readonly facts: GatewayFacts;
  readonly placement: Pick<Placement, 'save'>;
  /** The handle's connection to its host. */
  readonly connection: Connection;
  /** For a container. */
  readonly inlet?: GatewayInlet | undefined;
}

type Request = Omit<GatewayRequest, 'proxies' | 'certificates'>;

/** A frozen host must not keep back what the gateway knows. */
const hostPatienceMs = 3000;

const loanLost = (): SandboxError =>
  new SandboxError('ConnectionLost', 'The link dropped while the template had its network. Try again.');

/**
 * One handle's way to its sandbox's gateway. A policy is never sent: it is stored, and the gateway is told
 * to read the store. So the two agree, in whatever order callers come.
 */
export class GatewayClient implements Network {
  missingSecrets: readonly string[];
  readonly #access: GatewayAccess;
  readonly #inTurn = takingTurns();
  #takeBack: (() => Promise<void>) | undefined;

  constructor(access: GatewayAccess) {
    this.#access = access;
    this.missingSecrets = access.facts.missingSecrets;
  }

  get facts(): GatewayFacts {
    return { ...this.#access.facts, missingSecrets: this.missingSecrets };
  }

  /** The connection that it was given, as that of a jail or a container with this network. */
  get jailed(): Connection {
    const { connection } = this.#access;
    const { machine, envNames, closed } = connection;
    const capabilities = { ...connection.capabilities, isolation: true, networkPolicy: true, brokering: true };
    return { machine, capabilities, envNames, closed, network: this, close: (error) => connection.close(error) };
  }

  readonly operations: NetworkOperations = {
    setNetworkPolicy: ({ policy, signal }) =>
      this.#change(signal, async () => {
        await unwrap(checkPolicy(policy));
        // A policy that is stored though no gateway can start would make every resume fail.
        if (policy.mode !== 'deny-all') await this.refresh(policy);
        checkAborted(signal);
        await unwrap(this.#access.placement.save({ network: policy }));
        await this.refresh(policy);
        await this.#takeBack?.();
      }),
    setRequestTransformations: ({ transformations, signal }) =>
      this.#change(signal, async () => void (await this.#once({ action: 'set', transformations }))),
    addRequestTransformations: ({ transformations, signal }) =>
      this.#change(signal, async () => void (await this.#once({ action: 'add', transformations }))),
    listDenials: (input) =>
      this.#call(input?.signal, async () => {
        const { denials = [] } = await this.#once({ action: 'list' });
        const signal = AbortSignal.timeout(hostPatienceMs);
        const refusals = await unlessAborted(this.#access.connection.machine.listRefusals({ signal }), signal).unwrapOr(
          [],
        );
        return refusals.length === 0 ? denials : (await import('./refusals.ts')).withRefusals(denials, refusals);
      }),
    watchDenials: (input) =>
      this.#call(input?.signal, async () => {
        const events = denialStream(await this.#ask({ action: 'watch' }), this.#access.connection.closed);
        return mapStream(events, (denial) => denial, input?.signal);
      }),
  };

  /** Puts the stored policy in force. With no gateway nothing gets out, so `deny-all` starts none. */
  async refresh(stored: NetworkPolicy | undefined): Promise<void> {
    if (stored && stored.mode !== 'deny-all') return void (await this.#once({ action: 'refresh' }));
    const { door, connection } = this.#access;
    const answered = await askIfRunning(door, this.#complete({ action: 'refresh' }), connection.closed);
    if (answered) this.#note(answered).socket.destroy();
  }

  admit(admitted: readonly string[]): Fallible<void> {
    return this.#change(undefined, async () => {
      // As for any policy, it is stored only once a gateway has started.
      await this.#once({ action: 'refresh' });
      await unwrap(this.#access.placement.save({ admitted: [...admitted] }));
      await this.#once({ action: 'refresh' });
    });
  }

  overhear(onDenial: (denial: Denial) => void, onEnd: () => void): Fallible<void> {
    return this.#call(undefined, async () => {
      const denials = denialStream(await this.#ask({ action: 'watch' }), this.#access.connection.closed, {
        background: true,
      });
      denials.pipeTo(new WritableStream({ write: onDenial })).then(onEnd, onEnd);
    });
  }

  lend(policy: NetworkPolicy): Fallible<() => Fallible<void>> {
    return this.#call(undefined, async () => {
      const { socket, lines } = await this.#ask({ action: 'lend', policy });
      const { closed } = this.#access.connection;
      closed.addEventListener('abort', () => socket.destroy());
      // The gateway hangs up in turn once the stored policy is back.
      const over = lines.next().catch(() => {});
      socket.unref?.();
      const takeBack = async (): Promise<void> => {
        socket.ref?.();
        socket.end();
        await over;
        // Behind a link that died without a word, the gateway goes on lending.
        if (!socket.readableEnded && (!closed.aborted || closed.reason.code === 'ConnectionLost')) throw loanLost();
      };
      this.#takeBack = takeBack;
      return () => attempt(takeBack);
    });
  }

  /** Changes take effect in the order of the calls. One that opens is slower, and would undo a later one that closes. */
  #change(signal: AbortSignal | undefined, work: () => Promise<void>): Fallible<void> {
    return this.#call(signal, () =>
      this.#inTurn(() => {
        checkAborted(signal);
        this.#access.connection.closed.throwIfAborted();
        return work();
      }),
    );
  }

  #call<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Fallible<T> {
    const done = attempt(() => {
      this.#access.connection.closed.throwIfAborted();
      return work();
    }, 'reach the sandbox’s gateway');
    return unlessAborted(done, signal);
  }

  async #once(request: Request): Promise<GatewayReply> {
    const { reply, socket } = await this.#ask(request);
    socket.destroy();
    return reply;
  }

  async #ask(request: Request): Promise<Exchange> {
    const { door, connection } = this.#access;
    // A list needs no way into a container, and comes even from one that does not answer.
    const inlet = request.action === 'list' ? undefined : this.#access.inlet;
    return this.#note(await ask(door, this.#complete({ ...request, inlet }), connection.closed));
  }

  #complete(request: Request): GatewayRequest {
    const { proxies, certificates } = this.#access.facts;
    return { ...request, proxies, certificates };
  }

  #note(answered: Exchange): Exchange {
    this.missingSecrets = answered.reply.missingSecrets ?? [];
    return answered;
  }
}

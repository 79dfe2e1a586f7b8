import { Context, type Effect, FileSystem, Layer, Path, type Scope } from 'effect';
import { ChildProcessSpawner } from 'effect/process';
import { okAsync } from 'neverthrow';
import type * as sandbay from '../../core/kit.ts';
import { exposePorts, keep } from '../../core/kit.ts';
import { fileSystem, path } from './file-system/services.ts';
import { type NetworkPolicy, toPolicy } from './network.ts';
import { acquire, dispose, type ErrorOf, inScope, type Operation, runOperation } from './operations.ts';
import { spawner } from './process/spawner.ts';
import { type SandboxOperations, toSandboxOperations } from './shim.generated.ts';

type Transformations = readonly sandbay.RequestTransformation[];
type ForkOptions = Omit<sandbay.ForkInput, 'signal'>;

export interface Endpoint extends sandbay.Endpoint {
  /** What a request must carry: nothing, since the listener is on the caller's loopback. */
  readonly headers: Readonly<Record<string, string>>;
}

/** A place to run commands and keep files. */
export interface Sandbox extends SandboxOperations {
  /** The same sandbox, for Sandbay's other entry points. */
  readonly handle: sandbay.Sandbox;
  /** The same as `root`. */
  readonly workingDirectory: string;
  /** Creates a sandbox from a copy of this one's files, which lasts until it is destroyed. */
  fork(options?: ForkOptions): Operation<'Sandbox.fork', Sandbox>;
  /** Like `fork`, but the scope destroys the copy, unless it has unread changes in a checkout. */
  forkScoped(options?: ForkOptions): Effect.Effect<Sandbox, ErrorOf<'Sandbox.fork'>, Scope.Scope>;
  /** Adds to the exposed ports. */
  exposePorts(ports: readonly number[]): Operation<'Sandbox.setPorts', void>;
  /** Makes an exposed port reachable from the caller, for as long as this handle is open. */
  endpoint(
    port: number,
    protocol?: sandbay.EndpointInput['protocol'],
    options?: Pick<sandbay.EndpointInput, 'anyUser'>,
  ): Operation<'Sandbox.endpoint', Endpoint>;
  setNetworkPolicy(policy: NetworkPolicy): Operation<'Sandbox.setNetworkPolicy', void>;
  setRequestTransformations(transformations: Transformations): Operation<'Sandbox.setRequestTransformations', void>;
  addRequestTransformations(transformations: Transformations): Operation<'Sandbox.addRequestTransformations', void>;
}

export const Sandbox: Context.Service<Sandbox, Sandbox> = Context.Service('sandbay/Sandbox');

/** Wraps a sandbox that was made outside Effect. */
export function make(handle: sandbay.Sandbox): Sandbox {
  const operations = toSandboxOperations(handle);
  const fork = (options: ForkOptions | undefined, mark: typeof keep): ReturnType<Sandbox['fork']> =>
    acquire(
      'Sandbox.fork',
      (signal) =>
        handle
          .fork({ ...options, signal })
          .andThrough(mark)
          .map(make),
      dispose,
    );
  const contract: Omit<Sandbox, keyof SandboxOperations> = {
    handle,
    workingDirectory: handle.root,
    fork: (options) => fork(options, keep),
    forkScoped: (options) =>
      inScope(
        fork(options, () => okAsync()),
        dispose,
      ),
    exposePorts: (ports) => runOperation('Sandbox.setPorts', (signal) => exposePorts(handle, ports, signal)),
    endpoint: (port, protocol, options) =>
      runOperation('Sandbox.endpoint', (signal) =>
        handle.endpoint({ ...options, port, protocol, signal }).map((endpoint) => ({ ...endpoint, headers: {} })),
      ),
    setNetworkPolicy: (policy) =>
      runOperation('Sandbox.setNetworkPolicy', (signal) =>
        handle.setNetworkPolicy({ policy: toPolicy(policy), signal }),
      ),
    setRequestTransformations: (transformations) =>
      runOperation('Sandbox.setRequestTransformations', (signal) =>
        handle.setRequestTransformations({ transformations, signal }),
      ),
    addRequestTransformations: (transformations) =>
      runOperation('Sandbox.addRequestTransformations', (signal) =>
        handle.addRequestTransformations({ transformations, signal }),
      ),
  };
  // A spread would freeze the getters, such as `ports`.
  return Object.assign(operations, contract);
}

export type Services = Sandbox | FileSystem.FileSystem | Path.Path | ChildProcessSpawner.ChildProcessSpawner;

/** Effect's own platform services, working inside the sandbox, and the sandbox itself. */
export const layerServices = (sandbox: Sandbox): Layer.Layer<Services> =>
  Layer.mergeAll(
    Layer.succeed(Sandbox, sandbox),
    Layer.sync(FileSystem.FileSystem, () => fileSystem(sandbox.handle)),
    Layer.sync(Path.Path, () => path(sandbox)),
    Layer.sync(ChildProcessSpawner.ChildProcessSpawner, () => spawner(sandbox.handle)),
  );

import type {
  Capabilities,
  Checkout,
  ErrorCode,
  Provider,
  RepositoryCheckout,
  Sandbox,
  SandboxFile,
  SandboxProcess,
  SavedPatches,
  Tunnel,
  Workspace,
} from '../core/index.ts';
import type { Context } from './support/context.ts';

type Methods<T> = { [Key in keyof T & string]: T[Key] extends (...input: never) => unknown ? Key : never }[keyof T &
  string];

/** An operation as the reference names it. `dispose` stands for `await using`. */
export type Operation =
  | `Provider.${Methods<Provider>}`
  | `Sandbox.${Methods<Sandbox> | 'dispose'}`
  | `SandboxProcess.${Methods<SandboxProcess> | 'dispose'}`
  | `Tunnel.${Methods<Tunnel> | 'dispose'}`
  | `SandboxFile.${Methods<SandboxFile> | 'dispose'}`
  | `Workspace.${Methods<Workspace>}`
  | `Checkout.${Methods<Checkout>}`
  | `RepositoryCheckout.${Methods<RepositoryCheckout>}`
  | `SavedPatches.${Methods<SavedPatches>}`;

export interface Case {
  /** Users put it in their skips and known failures, so it never changes. */
  readonly id: string;
  readonly rule: string;
  /** The operations that the rule is about. It fails unless it calls each. */
  readonly checks: readonly Operation[];
  /** Other operations that it calls, beyond `alwaysNeeded`. Calling an undeclared one fails the case. */
  readonly uses?: readonly Operation[];
  /** The error codes that it proves. It fails unless a call gives each. */
  readonly sees?: readonly ErrorCode[];
  /** The capabilities that it applies with (true) or without (false). */
  readonly when?: Partial<Capabilities>;
  /** Programs that it needs inside, which not every machine has. */
  readonly tools?: readonly ('node' | 'setsid' | 'ps' | 'bash' | 'git')[];
  run(context: Context): Promise<void>;
}

/** Cases are set up, observed and cleaned up through these. */
const alwaysNeeded: readonly Operation[] = ['Provider.create', 'Sandbox.exec', 'Sandbox.destroy'];

export const operationsOf = ({ checks, uses = [] }: Case): Operation[] => [...checks, ...uses, ...alwaysNeeded];

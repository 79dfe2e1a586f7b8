import type { Sandbox, ToolHooks } from '../support/generated/types.ts';

/** Where each coding tool works, so that what wraps it need not be told again. */
export const places: WeakMap<object, Pick<Call, 'sandbox' | 'root'>> = new WeakMap();

/** One call of a tool, with all that it works on. */
export interface Call {
  readonly tool: string;
  readonly signal: AbortSignal;
  readonly sandbox: Sandbox;
  /** Absolute, as the user named it. */
  readonly root: string;
  /** The root with its links resolved. The first answer stands, so that replacing the root with a link widens nothing. */
  realRoot(): Promise<string>;
  readonly hooks: readonly ToolHooks[];
}

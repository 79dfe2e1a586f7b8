import type { Sandbox, ToolHooks } from '../support/generated/types.ts';
import { hiddenField } from '../support/hidden-field.ts';

/** Where each coding tool works, so that what wraps it need not be told again. */
export const toolPlace = hiddenField<Pick<Call, 'sandbox' | 'root'>>();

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
  /** The locks on files, which all tools over the sandbox and its views share. */
  readonly queues: Map<string, Promise<unknown>>;
}

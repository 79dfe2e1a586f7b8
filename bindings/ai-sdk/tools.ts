import {
  type Checkout,
  isToolset,
  type RepositoryCheckout,
  type Sandbox,
  type Toolset,
  type ToolsOver,
  toolsOver,
  unchecked,
} from '../../core/kit.ts';
import type { HarnessSession } from './framework.ts';
import { stateOf } from './session.ts';
import type { HarnessCheckout, HarnessRepositoryCheckout } from './shim.generated.ts';
import { type CodingTool, define } from './tool.ts';
import { type CheckoutTools, checkoutTools, type SandboxTools, sandboxTools } from './tools.generated.ts';

type AnySandbox = Sandbox | HarnessSession;
type AnyCheckout = Checkout | RepositoryCheckout | HarnessCheckout | HarnessRepositoryCheckout;
type OwnTools = Record<string, CodingTool<string, unknown>>;

const behind = (sandbox: AnySandbox): Sandbox | undefined =>
  'readTextFile' in sandbox ? stateOf(sandbox)?.sandbox : sandbox;

const remedy = 'toTools: this session is not Sandbay’s own. Pass `await fromHarnessSession(session)`.';

/** The coding tools for `generateText`, `streamText` or an agent. A list of Sandbay's tools is converted as it is. */
export function toTools(options: ToolsOver<never, AnyCheckout> & { checkout: object }): CheckoutTools;
export function toTools(options: ToolsOver<AnySandbox, AnyCheckout>): SandboxTools;
export function toTools(tools: Toolset): OwnTools;
export function toTools(given: Toolset | ToolsOver<AnySandbox, AnyCheckout>): SandboxTools | OwnTools {
  if (isToolset(given)) return Object.fromEntries(given.map(({ name }) => [name, define(given, name, unchecked)]));
  return (given.checkout ? checkoutTools : sandboxTools)(toolsOver(given, behind, remedy));
}

import {
  type AnyCheckout,
  isToolset,
  type Sandbox,
  type Toolset,
  type ToolsOver,
  toolsOver,
  unchecked,
} from '../../core/kit.ts';
import { sandboxOf } from './adapt.ts';
import type { SandboxHandle } from './framework.ts';
import { toPath } from './runtime.ts';
import { type CodingTool, define } from './tool.ts';
import { type CheckoutTools, checkoutTools, type SandboxTools, sandboxTools } from './tools.generated.ts';

type AnySandbox = Sandbox | SandboxHandle;
type List<Tools> = Tools[keyof Tools][];
type OwnTools = CodingTool<string, unknown>[];

const behind = (sandbox: AnySandbox): Sandbox | undefined => ('fs' in sandbox ? sandboxOf(sandbox) : sandbox);

const remedy = 'toTools: this handle is not Sandbay’s own. Use one from `toSandboxProvider`.';

/** The coding tools for `chat()`. A list of Sandbay's tools is converted as it is. */
export function toTools(options: ToolsOver<never, AnyCheckout> & { checkout: object }): List<CheckoutTools>;
export function toTools(options: ToolsOver<AnySandbox, AnyCheckout>): List<SandboxTools>;
export function toTools(tools: Toolset): OwnTools;
export function toTools(given: Toolset | ToolsOver<AnySandbox, AnyCheckout>): List<CheckoutTools> | OwnTools {
  if (isToolset(given)) return given.map(({ name }) => define(given, name, unchecked));
  const root = given.root && given.sandbox && 'fs' in given.sandbox ? toPath(given.root) : given.root;
  const tools = toolsOver({ ...given, root }, behind, remedy);
  return Object.values((given.checkout ? checkoutTools : sandboxTools)(tools));
}

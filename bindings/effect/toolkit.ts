import type { Layer } from 'effect';
import type * as Tool from 'effect/ai/Tool';
import * as Toolkit from 'effect/ai/Toolkit';
import type * as sandbay from '../../core/kit.ts';
import { isToolset, type ToolsOver, toolsOver } from '../../core/kit.ts';
import type { Sandbox } from './sandbox.ts';
import type { Checkout, RepositoryCheckout } from './shim.generated.ts';
import { defineOwn, handler, type OwnTool } from './tool.ts';
import * as generated from './tools.generated.ts';

type AnySandbox = Sandbox | sandbay.Sandbox;
type AnyCheckout = Checkout | RepositoryCheckout | sandbay.Checkout | sandbay.RepositoryCheckout;
type OwnTools = Record<string, OwnTool>;

export interface CodingToolkit<Tools extends Record<string, Tool.Any>> {
  /** For `LanguageModel.generateText`, or `Toolkit.merge`. */
  readonly toolkit: Toolkit.Toolkit<Tools>;
  /** Its handlers. */
  readonly layer: Layer.Layer<Tool.HandlersFor<Tools>>;
}

/** The coding tools as a toolkit. A list of Sandbay's tools is converted as it is. */
export function toToolkit(
  options: ToolsOver<never, AnyCheckout> & { checkout: object },
): CodingToolkit<generated.CheckoutTools>;
export function toToolkit(options: ToolsOver<AnySandbox, AnyCheckout>): CodingToolkit<generated.SandboxTools>;
export function toToolkit(tools: sandbay.Toolset): CodingToolkit<OwnTools>;
export function toToolkit(
  given: sandbay.Toolset | ToolsOver<AnySandbox, AnyCheckout>,
): CodingToolkit<generated.CheckoutTools> | CodingToolkit<generated.SandboxTools> | CodingToolkit<OwnTools> {
  if (isToolset(given)) {
    const toolkit = Toolkit.make(...given.map(defineOwn));
    const handlers = Object.fromEntries(given.map(({ name }) => [name, handler(given, name)]));
    return { toolkit, layer: toolkit.toLayer(handlers) };
  }
  const tools = toolsOver(given, (sandbox) => ('handle' in sandbox ? sandbox.handle : sandbox));
  if (given.checkout) {
    const toolkit = Toolkit.make(...Object.values(generated.checkoutTools(tools)));
    return { toolkit, layer: toolkit.toLayer(generated.checkoutHandlers(tools)) };
  }
  const toolkit = Toolkit.make(...Object.values(generated.sandboxTools(tools)));
  return { toolkit, layer: toolkit.toLayer(generated.sandboxHandlers(tools)) };
}

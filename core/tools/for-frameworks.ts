import { SandboxError } from '../support/errors/sandbox-error.ts';
import type {
  BoundToolOutputOptions,
  Checkout,
  CodingToolsOptions,
  RepositoryCheckout,
  Sandbox,
} from '../support/generated/types.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { type Check, passes } from '../support/validation/is.ts';
import { boundToolOutput } from './bound/bound-tool-output.ts';
import { codingTools, withoutNulls } from './coding-tools.ts';
import type { Tool, Toolset } from './types.ts';

/** The options of `codingTools`, with a framework's own kind of sandbox or checkout. */
export type ToolsOver<ItsSandbox, ItsCheckout> = Omit<CodingToolsOptions, 'sandbox' | 'checkout'> & {
  /** Applies `boundToolOutput` with these options, over the same sandbox or checkout. */
  readonly bound?: Omit<BoundToolOutputOptions, 'sandbox' | 'checkout' | 'root'>;
} & (
    | { readonly sandbox: ItsSandbox; readonly checkout?: never }
    | { readonly checkout: ItsCheckout; readonly sandbox?: never }
  );

export type AnyCheckout = Checkout | RepositoryCheckout;

/** `behind` gives Sandbay's handle for one of the framework's, and `remedy` says what to do if there is none. */
export function toolsOver<ItsSandbox>(
  { sandbox, checkout, bound, ...settings }: ToolsOver<ItsSandbox, AnyCheckout | { readonly handle: AnyCheckout }>,
  behind: (sandbox: ItsSandbox) => Sandbox | undefined,
  remedy = 'This sandbox is not Sandbay’s own.',
): Toolset {
  const place = {
    root: settings.root,
    sandbox: sandbox ? behind(sandbox) : undefined,
    checkout: checkout && 'handle' in checkout ? checkout.handle : checkout,
  };
  if (sandbox && !place.sandbox) throw new SandboxError('InvalidInput', remedy, { details: { field: 'sandbox' } });
  const tools = codingTools({ ...settings, ...place });
  return bound ? boundToolOutput(tools, { ...bound, ...place }) : tools;
}

export const isToolset = (value: object): value is Toolset => Array.isArray(value);

/** For a tool that is left to check its own input. */
export const unchecked: Check<unknown> = () => undefined;

export function toolNamed(tools: Toolset, name: string): Tool {
  const [tool, another] = tools.filter((candidate) => candidate.name === name);
  if (tool && !another) return tool;
  const problem = tool ? `Two tools are named "${name}". Rename one.` : `There is no tool named "${name}".`;
  throw new SandboxError('InvalidInput', problem);
}

export function inputProblem(name: string, check: Check<unknown>, input: unknown): string | undefined {
  const problem = check(input);
  return problem && invalidInput(name, problem).message;
}

type Validated<Input> = { readonly value: Input } | { readonly issues: readonly { readonly message: string }[] };

/** Standard Schema with its JSON Schema extension, which the AI SDK, TanStack and the MCP SDK all take. */
export interface StandardSchema<Input> {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly types?: { readonly input: Input; readonly output: Input };
    readonly validate: (value: unknown) => Validated<Input>;
    readonly jsonSchema: Record<'input' | 'output', () => Record<string, unknown>>;
  };
}

export function standardSchema<Input>(
  { name, inputSchema }: Pick<Tool, 'name' | 'inputSchema'>,
  check: Check<Input>,
): StandardSchema<Input> {
  // Frameworks write into the schema that they are given.
  const copy = (): Record<string, unknown> => structuredClone(inputSchema);
  const validate = (given: unknown): Validated<Input> => {
    // To someone else's tool, `null` may mean something.
    const value = check === unchecked ? given : withoutNulls(given);
    return passes(check, value) ? { value } : { issues: [{ message: inputProblem(name, check, value) ?? '' }] };
  };
  return { '~standard': { version: 1, vendor: 'sandbay', validate, jsonSchema: { input: copy, output: copy } } };
}

import type { Tool } from 'ai';
import { type Check, type StandardSchema, standardSchema, type Toolset, toolNamed } from '../../core/kit.ts';
import { settle } from './runtime.ts';

export type CodingTool<_Name extends string, Input> = Tool<Input, string>;

interface Definition<Input> {
  readonly description: string;
  readonly inputSchema: StandardSchema<Input>;
  readonly execute: (input: Input, options: { readonly abortSignal?: AbortSignal }) => Promise<string>;
}

/** The AI SDK hands what a tool throws to the model, and goes on. */
export function define<Input>(tools: Toolset, name: string, check: Check<Input>): Definition<Input> {
  const tool = toolNamed(tools, name);
  return {
    description: tool.description,
    inputSchema: standardSchema(tool, check),
    execute: (input, { abortSignal }) => settle(tool.execute(input, { signal: abortSignal })),
  };
}

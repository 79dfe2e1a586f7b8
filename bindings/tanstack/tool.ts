import type { SchemaInput, ServerTool } from '@tanstack/ai';
import { Result } from 'neverthrow';
import { type Check, type StandardSchema, standardSchema, type Toolset, toolNamed } from '../../core/kit.ts';
import { settle } from './runtime.ts';

export type CodingTool<Name extends string, Input> = ServerTool<StandardSchema<Input>, SchemaInput, Name>;

const parse = Result.fromThrowable(JSON.parse);

/** `chat()` parses a result that looks like JSON, which would round its numbers and drop its layout. */
const keptAsText = (text: string): string => (parse(text).isOk() ? JSON.stringify(text) : text);

/** `chat()` hands what a tool throws to the model, and goes on. */
export function define<Name extends string, Input>(
  tools: Toolset,
  name: Name,
  check: Check<Input>,
): CodingTool<Name, Input> {
  const tool = toolNamed(tools, name);
  return {
    __toolSide: 'server',
    name,
    description: tool.description,
    inputSchema: standardSchema(tool, check),
    execute: (input, context) => settle(tool.execute(input, { signal: context?.abortSignal }).map(keptAsText)),
  };
}

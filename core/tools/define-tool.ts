import { attempt, unlessAborted } from '../support/errors/result.ts';
import { checkAborted } from '../support/errors/sandbox-error.ts';
import type { Tool } from './types.ts';

interface OwnTool extends Omit<Tool, 'execute' | 'readOnly'> {
  /** Default: false. */
  readonly readOnly?: boolean;
  /** Gets the model's input unchecked. What is not a string is sent as JSON, and what it throws is the tool's error. */
  execute(input: unknown, options: { readonly signal: AbortSignal }): unknown;
}

/** A `Tool` from a function that returns or throws. */
export const defineTool = (tool: OwnTool): Tool => ({
  ...tool,
  readOnly: tool.readOnly ?? false,
  execute: (input, { signal = new AbortController().signal } = {}) =>
    unlessAborted(
      attempt(async () => {
        checkAborted(signal);
        const value = await tool.execute(input, { signal });
        return typeof value === 'string' ? value : (JSON.stringify(value, undefined, 2) ?? '');
      }),
      signal,
    ),
});

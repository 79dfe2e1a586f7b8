import type { Fallible } from '../support/errors/result.ts';
import type { Check } from '../support/validation/is.ts';

/** The JSON Schema of a tool's input. An alias, since an interface would not fit the frameworks' index signatures. */
export type ToolInputSchema = {
  readonly type: 'object';
  readonly properties: Record<string, object>;
  readonly required?: string[];
  readonly additionalProperties?: boolean;
};

/** Something that a model can call, in no framework's idiom. */
export interface Tool {
  readonly name: string;
  /** Written for the model. */
  readonly description: string;
  readonly inputSchema: ToolInputSchema;
  /** Whether it changes nothing. */
  readonly readOnly: boolean;
  /** Whether it may overwrite or remove things. Default: unless it is `readOnly`. */
  readonly destructive?: boolean;
  /** Checks its input, and never throws. An error's message is written for the model. */
  execute(input: unknown, options?: { readonly signal?: AbortSignal | undefined }): Fallible<string>;
}

export type Toolset = readonly Tool[];

/** A tool as the spec describes it. */
export interface ToolDefinition<Input> extends Omit<Tool, 'execute'> {
  readonly check: Check<Input>;
}

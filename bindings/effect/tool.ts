import { Effect, Schema } from 'effect';
// Not from `effect/ai`, which takes twenty times as long to load.
import * as Tool from 'effect/ai/Tool';
import type * as Toolkit from 'effect/ai/Toolkit';
import type * as sandbay from '../../core/kit.ts';
import { type Check, inputProblem, passes, toolNamed } from '../../core/kit.ts';
import { fromCall } from './runtime.ts';

const Failure = Schema.Struct({ code: Schema.String, message: Schema.String });

/** A failure goes back to the model, and does not fail the effect. */
const outcomes = { success: Schema.String, failure: Failure, failureMode: 'return' } as const;

export type CodingTool<Name extends string, Input> = Tool.Tool<
  Name,
  typeof outcomes & { readonly parameters: Schema.Codec<Input, unknown> }
>;

export type Handlers<Tools extends Record<string, Tool.Any>> = Toolkit.HandlersFrom<Tools>;

const described = Schema.decodeUnknownSync(
  Schema.Struct({
    type: Schema.Literals(['string', 'integer', 'boolean']),
    description: Schema.String,
    minimum: Schema.optional(Schema.Int),
    maximum: Schema.optional(Schema.Int),
  }),
);

function field(property: object, required: boolean | undefined): Schema.Codec<unknown> {
  const {
    type,
    description,
    minimum = Number.MIN_SAFE_INTEGER,
    maximum = Number.MAX_SAFE_INTEGER,
  } = described(property);
  const integer = Schema.Int.check(Schema.isGreaterThanOrEqualTo(minimum), Schema.isLessThanOrEqualTo(maximum));
  const value = { string: Schema.String, integer, boolean: Schema.Boolean }[type];
  return (required ? value : Schema.optional(value)).annotate({ description });
}

/** The fields that this tool offers, which its options may have narrowed, proved by the spec's own check. */
function parameters<Input>({ name, inputSchema }: sandbay.Tool, check: Check<Input>): Schema.Codec<Input, unknown> {
  const fields = Object.entries(inputSchema.properties).map(([key, property]): [string, Schema.Codec<unknown>] => [
    key,
    field(property, inputSchema.required?.includes(key)),
  ]);
  const struct: Schema.Codec<unknown> = Schema.Struct(Object.fromEntries(fields));
  return struct.pipe(
    Schema.check(Schema.makeFilter((input) => inputProblem(name, check, input)).abort()),
    Schema.refine((input): input is Input => passes(check, input)),
  );
}

export function define<Name extends string, Input>(
  tools: sandbay.Toolset,
  name: Name,
  check: Check<Input>,
): CodingTool<Name, Input> {
  const tool = toolNamed(tools, name);
  return Tool.make(name, { ...outcomes, description: tool.description, parameters: parameters(tool, check) })
    .annotate(Tool.Readonly, tool.readOnly)
    .annotate(Tool.Destructive, tool.destructive ?? !tool.readOnly);
}

export type OwnTool = Tool.Dynamic<string, typeof outcomes & { readonly parameters: sandbay.ToolInputSchema }>;

/** A tool that is known only at run time. It checks its own input. */
export const defineOwn = (tool: sandbay.Tool): OwnTool =>
  Tool.dynamic(tool.name, { ...outcomes, description: tool.description, parameters: tool.inputSchema });

export function handler(
  tools: sandbay.Toolset,
  name: string,
): (input: unknown) => Effect.Effect<string, typeof Failure.Type> {
  const tool = toolNamed(tools, name);
  return (input) =>
    Effect.mapError(
      fromCall((signal) => tool.execute(input, { signal })),
      ({ code, message }) => ({ code, message }),
    );
}

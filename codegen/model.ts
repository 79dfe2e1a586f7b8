import type { TSchema } from 'typebox';
import type { Spec } from '../spec/index.ts';
import { type Handle, type Operation, optional, Signal, shape } from '../spec/schema.ts';
import type { ToolSpec } from '../spec/tools.ts';

/** The JSON Schema keywords that the spec uses, and those that it adds. */
export interface Schema {
  title?: string;
  summary?: string;
  description?: string;
  type?: string;
  enum?: string[];
  const?: string | number | boolean;
  anyOf?: Schema[];
  mentions?: Schema[];
  items?: Schema;
  minItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  patternProperties?: Record<string, Schema>;
  propertyNames?: Schema;
  maxProperties?: number;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  expected?: string;
  exactlyOne?: string[];
  secret?: boolean;
  native?: string;
  typescript?: string;
  flag?: string;
  value?: string;
  grants?: string;
}

export interface OperationModel extends Omit<Operation, 'input' | 'output'> {
  name: string;
  input: Schema & { title: string };
  output: Schema | undefined;
  /** Whether the argument can be left out altogether. */
  inputOptional: boolean;
}

export interface HandleModel extends Omit<Handle, 'properties' | 'operations'> {
  properties: Schema;
  operations: OperationModel[];
}

export interface ToolModel extends Omit<ToolSpec, 'input'> {
  name: string;
  /** Its name in camel case. */
  identifier: string;
  input: Schema;
}

export interface Model {
  constructors: { name: string; description: string; options: Schema }[];
  handles: HandleModel[];
  machine: HandleModel;
  supervisor: HandleModel;
  tools: ToolModel[];
  event: Schema;
  plan: Schema;
  stored: Schema[];
  /** Every named schema, each after those that it refers to. */
  named: Map<string, Schema>;
}

const upperFirst = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const lowerFirst = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

const plain = (schema: TSchema): Schema => JSON.parse(JSON.stringify(schema));

export const fieldsOf = (schema: Schema): { name: string; schema: Schema; required: boolean }[] =>
  Object.entries(schema.properties ?? {}).map(([name, member]) => ({
    name,
    schema: member,
    required: schema.required?.includes(name) ?? false,
  }));

export const recordValues = (schema: Schema): Schema | undefined => Object.values(schema.patternProperties ?? {})[0];

/** Collects the named schemas that `roots` reach. */
export function namedSchemas(roots: (Schema | undefined)[], found = new Map<string, Schema>()): Map<string, Schema> {
  for (const schema of roots) {
    if (schema === undefined) continue;
    const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items];
    namedSchemas([...children, ...(schema.mentions ?? []), recordValues(schema)], found);
    if (schema.title !== undefined) found.set(schema.title, schema);
  }
  return found;
}

const schemasOf = (handle: HandleModel): (Schema | undefined)[] => [
  handle.properties,
  ...handle.operations.flatMap((operation) => [operation.input, operation.output]),
];

export const publicSchemas = ({ constructors, handles }: Model): Map<string, Schema> =>
  namedSchemas([...constructors.map(({ options }) => options), ...handles.flatMap(schemasOf)]);

/** Turns the spec into plain data, with a name for each operation's input. */
export function buildModel(spec: Spec): Model {
  // Operations that share their input fields share one type, under the name of the first.
  const inputNames = new Map<object, string>();
  const describe = (handle: Handle): HandleModel => ({
    ...handle,
    properties: plain(shape(handle.properties)),
    operations: Object.entries(handle.operations).map(([name, operation]) => {
      const title = inputNames.get(operation.input) ?? `${handle.prefix}${upperFirst(name)}Input`;
      inputNames.set(operation.input, title);
      const fields = { ...operation.input, signal: optional(Signal, 'Aborts the call.') };
      const input = { ...plain(shape(fields, operation.exactlyOne)), title };
      const inputOptional = !input.required?.length && operation.exactlyOne === undefined;
      return { ...operation, name, input, inputOptional, output: operation.output && plain(operation.output) };
    }),
  });
  const handles = spec.handles.map(describe);
  const machine = describe(spec.machine);
  const supervisor = describe(spec.supervisor);
  const constructors = Object.entries(spec.constructors).map(([name, { description, options }]) => ({
    name,
    description,
    options: plain(options),
  }));
  const tools = Object.entries(spec.tools).map(([name, tool]) => {
    const words = name.split('_').map(upperFirst).join('');
    const input = { ...plain(shape(tool.input)), title: `${words}ToolInput` };
    return { ...tool, name, identifier: lowerFirst(words), input };
  });
  const event = plain(spec.event);
  const plan = plain(spec.plan);
  const stored = spec.stored.map(plain);
  const named = namedSchemas([
    ...constructors.map(({ options }) => options),
    ...[...handles, machine, supervisor].flatMap(schemasOf),
    ...tools.map(({ input }) => input),
    event,
    plan,
    ...stored,
    ...spec.internal.map(plain),
  ]);
  return { constructors, handles, machine, supervisor, tools, event, plan, stored, named };
}

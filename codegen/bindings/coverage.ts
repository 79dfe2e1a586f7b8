import type { HandleModel, Model, Schema } from '../model.ts';
import type { Argument, FrameworkMember } from './framework.ts';
import type { Adapter, Binding, CallRow, Row } from './mapping.ts';

/** Fields of the framework's that a value passed on unconverted would carry, and the spec does not know. */
function unknownFields(value: Argument, schema: Schema | undefined, path: string): string[] {
  const known = (schema?.items ?? schema)?.properties;
  if (known === undefined) return [];
  return value
    .fields()
    .flatMap((inner) =>
      known[inner.name] ? unknownFields(inner, known[inner.name], `${path}.${inner.name}`) : [`${path}.${inner.name}`],
    );
}

/** Everything that the framework can pass. A parameter stands for its fields, unless the row names it whole. */
function passedValues(parameters: Argument[], named: string[]): Map<string, Argument> {
  return new Map(
    parameters.flatMap((parameter): [string, Argument][] => {
      const fields = named.includes(parameter.name) ? [] : parameter.fields();
      return fields.length === 0
        ? [[parameter.name, parameter]]
        : fields.map((inner) => [`${parameter.name}.${inner.name}`, inner]);
    }),
  );
}

function callProblems(row: CallRow, passed: Map<string, Argument>, handle: HandleModel): string[] {
  const operation = handle.operations.find(({ name }) => name === row.call);
  if (operation === undefined) return [`calls ${handle.name}.${row.call}, which is not in the spec`];
  return Object.entries(row.input ?? {}).flatMap(([path, destination]) => {
    const value = passed.get(path);
    if (value === undefined || typeof destination !== 'string') return [];
    const unknown = unknownFields(value, operation.input.properties?.[destination], path);
    return unknown.map((field) => `takes \`${field}\`, which the spec does not have`);
  });
}

function rowProblems(row: Row, member: FrameworkMember, handle: HandleModel): string[] {
  if ('unsupported' in row) return member.optional ? [] : ['is required, so it cannot be left out as unsupported'];
  const named = 'call' in row ? Object.keys(row.input ?? {}) : ('handles' in row && row.handles) || [];
  const passed = passedValues(member.parameters ?? [], named);
  return [
    ...[...passed.keys()]
      .filter((path) => !named.includes(path))
      .map((path) => `takes \`${path}\`, which is not mapped`),
    ...named.filter((path) => !passed.has(path)).map((path) => `no longer takes \`${path}\``),
    ...('call' in row ? callProblems(row, passed, handle) : []),
  ];
}

/** What differs between an adapter's rows and the framework's interface. */
export function adapterProblems(
  adapter: Adapter,
  inherited: string[],
  members: Map<string, FrameworkMember>,
  handle: HandleModel,
): string[] {
  const problems = [...members].flatMap(([name, member]) => {
    const row = adapter.members[name];
    if (row === undefined) return inherited.includes(name) ? [] : [`${name} is not mapped`];
    return rowProblems(row, member, handle).map((problem) => `${name} ${problem}`);
  });
  const gone = Object.keys(adapter.members).filter((name) => !members.has(name));
  return [...problems, ...gone.map((name) => `${name} is mapped, but no longer exists`)].map(
    (text) => `${adapter.to}.${text}`,
  );
}

/** Spec operations that a binding neither uses nor explains, and explanations that no longer hold. */
export function operationProblems(binding: Binding, model: Model): string[] {
  const used = Object.values(binding.adapters ?? {}).flatMap((adapter) =>
    Object.values(adapter.members).flatMap((row) => [
      ...('call' in row ? [`${adapter.from}.${row.call}`] : []),
      ...(('uses' in row && row.uses) || []),
    ]),
  );
  const needing = (capability: string): string[] =>
    model.handles.flatMap(({ name, operations }) =>
      operations.filter((one) => one.capability === capability).map((one) => `${name}.${one.name}`),
    );
  const unused = Object.values(binding.unused ?? {})
    .flat()
    .flatMap((name) => (needing(name).length > 0 ? needing(name) : name));
  const covered = new Set([
    ...used,
    ...unused,
    ...(binding.mirrors?.handwritten ?? []),
    ...Object.keys(binding.mirrors?.names ?? {}),
  ]);
  const operationsOf = (handle: HandleModel): string[] => handle.operations.map(({ name }) => `${handle.name}.${name}`);
  const known = new Set(model.handles.flatMap((handle) => [handle.name, ...operationsOf(handle)]));
  const ignored = model.handles
    .flatMap((handle) => (covered.has(handle.name) ? [] : operationsOf(handle)))
    .filter((name) => !covered.has(name));
  return [
    ...ignored.map((name) => `${name} is in the spec, but neither used nor listed under \`unused\``),
    ...[...covered].filter((name) => !known.has(name)).map((name) => `${name} is not in the spec`),
    ...unused.filter((name) => used.includes(name)).map((name) => `${name} is used, but listed under \`unused\``),
  ];
}

import type { FunctionDeclarationStructure, OptionalKind } from 'ts-morph';
import { lowerFirst } from '../model.ts';
import { quote } from '../source-file.ts';
import type { Argument, FrameworkMember } from './framework.ts';
import type { Imports } from './imports.ts';
import type { Adapter, Binding, CallRow, Row } from './mapping.ts';

interface Scope {
  binding: Binding;
  imports: Imports;
  run: string;
  /** The name of the adapter's first parameter, and of its second if it has one. */
  source: string;
  context: string[];
}

function inputFields(row: CallRow, parameters: Argument[], { imports }: Scope): string[] {
  const mapped = Object.entries(row.input ?? {}).flatMap(([path, destination]) => {
    const mayBeMissing = parameters.some(({ name, optional }) => optional && path.startsWith(`${name}.`));
    const value = mayBeMissing ? path.replace('.', '?.') : path;
    if (typeof destination === 'string') return destination === value ? value : `${destination}: ${value}`;
    return 'to' in destination ? `${destination.to}: ${imports.value(destination.via)}(${value})` : [];
  });
  return [...mapped, ...Object.entries(row.fixed ?? {}).map(([name, value]) => `${name}: ${quote(value)}`)];
}

function converter(output: NonNullable<CallRow['output']>, imports: Imports): string {
  if (typeof output === 'string') return imports.value(output);
  if ('field' in output) return `({ ${output.field} }) => ${output.field}`;
  return `({ ${output.pick.join(', ')} }) => ({ ${output.pick.join(', ')} })`;
}

/** A call of an adapter or of a handwritten function, which makes a member from the handle. */
function madeBy(name: string, { binding, imports, source, context }: Scope): string {
  const adapter = binding.adapters?.[name];
  return imports.call(name, adapter && adapter.context === undefined ? [source] : [source, ...context]);
}

function callText(member: string, row: CallRow, parameters: Argument[] | undefined, scope: Scope): string {
  const { binding, imports, source, context } = scope;
  const fields = [...inputFields(row, parameters ?? [], scope), ...(binding.lazy ? ['signal'] : [])];
  const input = `{ ${fields.join(', ')} }`;
  const result = row.through
    ? imports.call(row.through, [source, input, ...context])
    : `${source}.${row.call}(${input})`;
  const operation = row.output === undefined ? result : `${result}.map(${converter(row.output, imports)})`;
  const subject = binding.lazy ? (parameters ?? []).slice(0, 1).map(({ name }) => name) : [];
  const passed = binding.lazy ? [quote(member), `(signal) => ${operation}`, ...subject] : [operation];
  const call = `${imports.value(row.run ?? scope.run)}(${passed.join(', ')})`;
  if (parameters === undefined) return call;
  const read = (name: string): boolean =>
    [...fields, ...subject].some((text) => new RegExp(`\\b${name}\\b`).test(text));
  const names = parameters.map(({ name }) => (read(name) ? name : `_${name}`));
  return `(${names.join(', ')}) => ${call}`;
}

function memberText(name: string, row: Row, member: FrameworkMember, scope: Scope): string[] {
  const { imports, source } = scope;
  const key = /^\w+$/.test(name) ? name : quote(name);
  if ('unsupported' in row) return [];
  if ('constant' in row) return [`${key}: ${quote(row.constant)}`];
  if ('property' in row) {
    const value = `${source}.${row.property}`;
    return [`${key}: ${row.via === undefined ? value : `${imports.value(row.via)}(${value})`}`];
  }
  const value = 'call' in row ? callText(name, row, member.parameters, scope) : madeBy(row.handwritten, scope);
  const entry = 'live' in row && row.live ? `get ${key}() { return ${value}; }` : `${key}: ${value}`;
  return [row.when === undefined ? entry : `...(${source}.capabilities.${row.when} && { ${entry} })`];
}

export function adapterFunction(
  name: string,
  adapter: Adapter,
  members: Map<string, FrameworkMember>,
  { binding, imports }: Pick<Scope, 'binding' | 'imports'>,
): OptionalKind<FunctionDeclarationStructure> {
  const source = lowerFirst(adapter.from);
  const context = adapter.context === undefined ? [] : [{ name: 'context', type: imports.type(adapter.context) }];
  const parameters = [{ name: source, type: `sandbay.${adapter.from}` }, ...context];
  const scope = {
    binding,
    imports,
    run: adapter.run ?? binding.run,
    source,
    context: context.map((parameter) => parameter.name),
  };
  const entries = Object.entries(adapter.members).flatMap(([key, row]) => {
    const member = members.get(key);
    return member === undefined ? [] : memberText(key, row, member, scope);
  });
  if (adapter.extends !== undefined) entries.unshift(`...${madeBy(adapter.extends, scope)}`);
  return {
    name,
    isExported: true,
    parameters,
    returnType: imports.type(adapter.to),
    statements: `return {\n${entries.join(',\n')} };`,
  };
}

import type { SourceFile } from 'ts-morph';
import { fieldType, typeText } from '../core/type-text.ts';
import { fieldsOf, type HandleModel, lowerFirst, type Model, type OperationModel, type Schema } from '../model.ts';
import { quote } from '../source-file.ts';
import type { Imports } from './imports.ts';
import type { Binding, Mirrors } from './mapping.ts';

export const mirrorFunction = (name: string): string => `to${name}`;

/** Adds a handle's copy: its interface, and the function that makes one. */
export function addMirror(
  file: SourceFile,
  handle: HandleModel,
  mirrors: Mirrors,
  { binding, imports, model }: { binding: Binding; imports: Imports; model: Model },
): void {
  const name = mirrors.names[handle.name] ?? handle.name;
  const source = lowerFirst(handle.name);
  const ours = (word: string): boolean => model.named.has(word) || model.handles.some((other) => other.name === word);
  const qualify = (type: string): string =>
    type.replaceAll(/\w+/g, (word) => mirrors.names[word] ?? (ours(word) ? `sandbay.${word}` : word));
  const converter = (schema: Schema | undefined): string | undefined => {
    const copy = mirrors.names[typeText(schema)];
    if (copy !== undefined) return mirrorFunction(copy);
    const item = schema?.items && converter(schema.items);
    return item && `((items) => items.map(${item}))`;
  };
  const idOf = (operation: OperationModel): string => `${handle.name}.${operation.name}`;
  const operations = handle.operations.filter((operation) => !mirrors.handwritten?.includes(idOf(operation)));
  const isValue = ({ input }: OperationModel): boolean =>
    binding.lazy === true && fieldsOf(input).every((field) => field.name === 'signal');
  const isBoth = (operation: OperationModel): boolean => mirrors.both?.ids.includes(idOf(operation)) === true;
  const inputOf = ({ input }: OperationModel): string =>
    binding.lazy ? `Omit<sandbay.${input.title}, 'signal'>` : `sandbay.${input.title}`;
  const returns = (operation: OperationModel): string =>
    imports.type(mirrors.returns(qualify(typeText(operation.output)), operation, idOf(operation)));

  const properties = fieldsOf(handle.properties).map(({ name: key, schema, required }) => {
    const streams = schema.native === 'stream' ? mirrors.streams : undefined;
    const type = qualify(fieldType(schema, required));
    const item = schema.items && converter(schema.items);
    return {
      name: key,
      type: streams ? type.replace('ReadableStream', imports.type(streams.type)) : type,
      docs: schema.description ? [schema.description] : [],
      value: streams
        ? `${imports.value(streams.via)}(${source}.${key})`
        : `${source}.${key}${item ? `.map(${item})` : ''}`,
    };
  });
  if (mirrors.withHandle?.includes(handle.name)) {
    const docs = ['The original, for Sandbay’s other entry points.'];
    properties.push({ name: 'handle', type: `sandbay.${handle.name}`, docs, value: source });
  }

  const implementation = (operation: OperationModel): string => {
    const convert = converter(operation.output);
    const run = imports.value(mirrors.run?.(operation) ?? binding.run);
    const call = (input: string): string => `${source}.${operation.name}(${input})${convert ? `.map(${convert})` : ''}`;
    if (!binding.lazy) return `(input) => ${run}(${call('input')})`;
    const lazily = (input: string): string => `${run}(${quote(idOf(operation))}, (signal) => ${call(input)})`;
    if (isValue(operation)) return lazily('{ signal }');
    const made = (parameter: string): string => `(${parameter}) => ${lazily('{ ...input, signal }')}`;
    return mirrors.both && isBoth(operation)
      ? `${imports.value(mirrors.both.via)}(${made(`input?: ${inputOf(operation)}`)})`
      : made('input');
  };

  const isProperty = (operation: OperationModel): boolean => isValue(operation) || isBoth(operation);
  const values = operations.filter(isProperty).map((operation) => {
    const value = returns(operation);
    const type = isBoth(operation) ? `${value} & ((input?: ${inputOf(operation)}) => ${value})` : value;
    return { name: operation.name, type, docs: [operation.description] };
  });
  file.addInterface({
    name,
    isExported: true,
    docs: [handle.description],
    extends: handle.dispose ? ['AsyncDisposable'] : [],
    properties: [...properties, ...values].map(({ name: key, type, docs }) => ({
      name: key,
      type,
      docs,
      isReadonly: true,
    })),
    methods: operations
      .filter((operation) => !isProperty(operation))
      .map((operation) => ({
        name: operation.name,
        docs: [operation.description],
        parameters: [{ name: 'input', type: inputOf(operation), hasQuestionToken: operation.inputOptional }],
        returnType: returns(operation),
      })),
  });

  const members = [
    ...properties.map(({ name: key, value }) => `get ${key}() { return ${value}; }`),
    ...operations.map((operation) => `${operation.name}: ${implementation(operation)}`),
    ...(handle.dispose ? [`[Symbol.asyncDispose]: () => ${source}[Symbol.asyncDispose]()`] : []),
  ];
  file.addFunction({
    name: mirrorFunction(name),
    isExported: true,
    parameters: [{ name: source, type: `sandbay.${handle.name}` }],
    returnType: name,
    statements: `return {\n${members.join(',\n')} };`,
  });
}

import type { SourceFile } from 'ts-morph';
import { fieldType, typeText } from '../core/type-text.ts';
import { fieldsOf, type HandleModel, lowerFirst, type Model, type Schema } from '../model.ts';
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
  const properties = fieldsOf(handle.properties);

  file.addInterface({
    name,
    isExported: true,
    docs: [handle.description],
    extends: handle.dispose ? ['AsyncDisposable'] : [],
    properties: properties.map(({ name: key, schema, required }) => ({
      name: key,
      isReadonly: true,
      type: qualify(fieldType(schema, required)),
      docs: schema.description ? [schema.description] : [],
    })),
    methods: handle.operations.map((operation) => ({
      name: operation.name,
      docs: [operation.description],
      parameters: [
        { name: 'input', type: `sandbay.${operation.input.title}`, hasQuestionToken: operation.inputOptional },
      ],
      returnType: imports.type(mirrors.returns(qualify(typeText(operation.output)), operation)),
    })),
  });

  const members = [
    ...properties.map(({ name: key, schema }) => {
      const item = schema.items && converter(schema.items);
      return `get ${key}() { return ${source}.${key}${item ? `.map(${item})` : ''}; }`;
    }),
    ...handle.operations.map(({ name: key, output }) => {
      const convert = converter(output);
      return `${key}: (input) => ${imports.value(binding.run)}(${source}.${key}(input)${convert ? `.map(${convert})` : ''})`;
    }),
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

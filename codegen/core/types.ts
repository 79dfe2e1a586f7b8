import {
  type InterfaceDeclarationStructure,
  type OptionalKind,
  type PropertySignatureStructure,
  StructureKind,
  type TypeAliasDeclarationStructure,
} from 'ts-morph';
import { fieldsOf, type HandleModel, type Model, publicSchemas, type Schema } from '../model.ts';
import { emit } from '../source-file.ts';
import { fieldType, typeBody, typeText } from './type-text.ts';

const docs = (text: string | undefined): string[] => (text === undefined ? [] : [text]);

const properties = (schema: Schema): OptionalKind<PropertySignatureStructure>[] =>
  fieldsOf(schema).map(({ name, schema: member, required }) => ({
    name,
    isReadonly: true,
    hasQuestionToken: !required,
    type: fieldType(member, required),
    docs: docs(member.description),
  }));

function dataType([name, schema]: [string, Schema]): InterfaceDeclarationStructure | TypeAliasDeclarationStructure {
  const common = { name, isExported: true, docs: docs(schema.summary), leadingTrivia: '\n' };
  return schema.properties
    ? { ...common, kind: StructureKind.Interface, properties: properties(schema) }
    : { ...common, kind: StructureKind.TypeAlias, type: typeBody(schema) };
}

const handleType = (handle: HandleModel): InterfaceDeclarationStructure => ({
  kind: StructureKind.Interface,
  name: handle.name,
  isExported: true,
  docs: [handle.dispose ? `${handle.description} Disposing: ${handle.dispose}` : handle.description],
  extends: handle.dispose ? ['AsyncDisposable'] : [],
  properties: properties(handle.properties),
  methods: handle.operations.map((operation) => ({
    name: operation.name,
    docs: [operation.description],
    parameters: [{ name: 'input', type: operation.input.title, hasQuestionToken: operation.inputOptional }],
    returnType: `ResultAsync<${typeText(operation.output)}, SandboxError>`,
  })),
});

export const emitTypes = (model: Model): string =>
  emit('spec/', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: 'neverthrow', namedImports: ['ResultAsync'], isTypeOnly: true },
      { moduleSpecifier: '../errors/sandbox-error.ts', namedImports: ['SandboxError'], isTypeOnly: true },
    ]);
    file.addStatements([
      ...[...model.handles, model.machine, model.supervisor].map(handleType),
      ...[...model.named].map(dataType),
    ]);
  });

/** The types that users meet. Those of the wire and of stored files stay private. */
export const emitPublicTypes = (model: Model): string =>
  emit('spec/', (file) => {
    const names = [
      ...model.handles.map((handle) => handle.name),
      ...publicSchemas(model).keys(),
      typeText(model.event),
    ];
    file.addExportDeclaration({ moduleSpecifier: './types.ts', isTypeOnly: true, namedExports: names.sort() });
  });

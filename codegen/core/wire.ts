import { posix } from 'node:path';
import type { ImportDeclarationStructure, OptionalKind } from 'ts-morph';
import { fieldsOf, type HandleModel, lowerFirst, type Model, type OperationModel, type Schema } from '../model.ts';
import { emit, quote } from '../source-file.ts';
import { checkText } from './checks.ts';
import { typeText } from './type-text.ts';

const carriers: Record<string, string> = { bytes: 'bytes', stream: 'stream', content: 'stream' };

/** Which fields travel as raw bytes beside the JSON. The empty name stands for the whole value. */
function attachments(schema: Schema | undefined): Record<string, string> {
  const fields = schema === undefined ? [] : [{ name: '', schema }, ...fieldsOf(schema)];
  return Object.fromEntries(
    fields.flatMap(({ name, schema: { native = '' } }) => (carriers[native] ? [[name, carriers[native]]] : [])),
  );
}

function descriptor({ name, input, output, background }: OperationModel): string {
  const side = (schema: Schema | undefined): string =>
    `{ check: ${checkText(schema, 'checks.')}, attachments: ${quote(attachments(schema))} }`;
  const rest = background ? ', background: true' : '';
  return `${name}: { name: ${quote(name)}, input: ${side(input)}, output: ${side(output)}${rest} }`;
}

const qualified = (model: Model, schema: Schema | undefined): string =>
  typeText(schema).replaceAll(/\w+/g, (word) => (model.named.has(word) ? `types.${word}` : word));

/** A program that serves calls over the wire. */
export interface Served {
  readonly handle: HandleModel;
  /** Its file in the spec. */
  readonly source: string;
  /** Where its generated files go. */
  readonly folder: string;
}

const inCore = ({ folder }: Served, path: string): string => posix.relative(folder, `core/${path}`);

const typesImport = (served: Served): OptionalKind<ImportDeclarationStructure> => ({
  moduleSpecifier: inCore(served, 'support/generated/types.ts'),
  namespaceImport: 'types',
  isTypeOnly: true,
});

const operationsImport = { moduleSpecifier: './operations.ts', namedImports: ['operations'] };

/** How each operation crosses the wire, shared by both ends. */
const emitOperations = (model: Model, served: Served): string =>
  emit(served.source, (file) => {
    file.addImportDeclarations([
      {
        moduleSpecifier: inCore(served, 'machine/host/wire/payload.ts'),
        namedImports: ['WireOperation'],
        isTypeOnly: true,
      },
      { moduleSpecifier: inCore(served, 'support/validation/is.ts'), namespaceImport: 'is' },
      { moduleSpecifier: inCore(served, 'support/generated/checks.ts'), namespaceImport: 'checks' },
      typesImport(served),
    ]);
    const { operations } = served.handle;
    file.addInterface({
      name: 'Operations',
      properties: operations.map(({ name, input, output }) => ({
        name,
        type: `WireOperation<types.${input.title}, ${qualified(model, output)}>`,
      })),
    });
    file.addStatements(`\nexport const operations: Operations = {\n${operations.map(descriptor).join(',\n')} };`);
  });

const emitClient = (served: Served): string =>
  emit(served.source, (file) => {
    const { name: title, operations } = served.handle;
    file.addImportDeclarations([
      { moduleSpecifier: inCore(served, 'machine/host/client/calls.ts'), namedImports: ['Call'], isTypeOnly: true },
      operationsImport,
      typesImport(served),
    ]);
    const stubs = operations.map(
      ({ name, inputOptional }) => `${name}: (input${inputOptional ? ' = {}' : ''}) => call(operations.${name}, input)`,
    );
    file.addFunction({
      name: `${lowerFirst(title)}Over`,
      isExported: true,
      parameters: [{ name: 'call', type: 'Call' }],
      returnType: `types.${title}`,
      statements: `return {\n${stubs.join(',\n')} };`,
    });
  });

const emitDispatch = (model: Model, served: Served): string =>
  emit(served.source, (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: inCore(served, 'machine/host/program/route.ts'), namedImports: ['type Route', 'route'] },
      operationsImport,
      typesImport(served),
    ]);
    const { operations } = served.handle;
    file.addInterface({
      name: 'Handlers',
      isExported: true,
      methods: operations.map(({ name, input, output }) => ({
        name,
        parameters: [{ name: 'input', type: `types.${input.title}` }],
        returnType: `Promise<${qualified(model, output)}>`,
      })),
    });
    const routes = operations.map(({ name }) => `[${quote(name)}, route(operations.${name}, handlers.${name})]`);
    file.addFunction({
      name: 'routesTo',
      isExported: true,
      parameters: [{ name: 'handlers', type: 'Handlers' }],
      returnType: 'Map<string, Route>',
      statements: `return new Map([\n${routes.join(',\n')}]);`,
    });
  });

/** The caller's stubs and the program's dispatch, by path. */
export const emitWire = (model: Model, served: Served): Record<string, string> => ({
  [`${served.folder}/operations.ts`]: emitOperations(model, served),
  [`${served.folder}/client.ts`]: emitClient(served),
  [`${served.folder}/dispatch.ts`]: emitDispatch(model, served),
});

import { fieldsOf, type Model, type OperationModel, type Schema } from '../model.ts';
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

const typesImport = {
  moduleSpecifier: '../../../support/generated/types.ts',
  namespaceImport: 'types',
  isTypeOnly: true,
};
const operationsImport = { moduleSpecifier: './operations.ts', namedImports: ['operations'] };

/** How each operation crosses the wire, shared by both ends. */
export const emitHostOperations = (model: Model): string =>
  emit('spec/machine.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../wire/payload.ts', namedImports: ['WireOperation'], isTypeOnly: true },
      { moduleSpecifier: '../../../support/validation/is.ts', namespaceImport: 'is' },
      { moduleSpecifier: '../../../support/generated/checks.ts', namespaceImport: 'checks' },
      typesImport,
    ]);
    const { operations } = model.machine;
    file.addInterface({
      name: 'Operations',
      properties: operations.map(({ name, input, output }) => ({
        name,
        type: `WireOperation<types.${input.title}, ${qualified(model, output)}>`,
      })),
    });
    file.addStatements(`\nexport const operations: Operations = {\n${operations.map(descriptor).join(',\n')} };`);
  });

export const emitHostClient = (model: Model): string =>
  emit('spec/machine.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../client/calls.ts', namedImports: ['Call'], isTypeOnly: true },
      operationsImport,
      typesImport,
    ]);
    const stubs = model.machine.operations.map(
      ({ name, inputOptional }) => `${name}: (input${inputOptional ? ' = {}' : ''}) => call(operations.${name}, input)`,
    );
    file.addFunction({
      name: 'hostMachine',
      isExported: true,
      parameters: [{ name: 'call', type: 'Call' }],
      returnType: 'types.Machine',
      statements: `return {\n${stubs.join(',\n')} };`,
    });
  });

export const emitHostDispatch = (model: Model): string =>
  emit('spec/machine.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../program/route.ts', namedImports: ['type Route', 'route'] },
      operationsImport,
      typesImport,
    ]);
    const { operations } = model.machine;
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
      name: 'hostRoutes',
      isExported: true,
      parameters: [{ name: 'handlers', type: 'Handlers' }],
      returnType: 'Map<string, Route>',
      statements: `return new Map([\n${routes.join(',\n')}]);`,
    });
  });

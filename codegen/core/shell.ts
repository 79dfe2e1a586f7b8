import type { Model } from '../model.ts';
import { emit } from '../source-file.ts';

/** The shell machine's table. An operation that has no handler there still gets a row, which `call` refuses. */
export const emitShellMachine = (model: Model): string =>
  emit('spec/machine.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../../../support/errors/result.ts', namedImports: ['Fallible'], isTypeOnly: true },
      { moduleSpecifier: '../../../support/generated/types.ts', namedImports: ['Machine'], isTypeOnly: true },
      { moduleSpecifier: '../../host/generated/dispatch.ts', namedImports: ['Handlers'], isTypeOnly: true },
    ]);
    file.addTypeAlias({
      name: 'Call',
      type: `<Input extends { readonly signal?: AbortSignal | undefined }, Output>(
        handler: ((input: Input) => Promise<Output>) | undefined, input: Input) => Fallible<Output>`,
    });
    const rows = model.machine.operations.map(
      ({ name, inputOptional }) => `${name}: (input${inputOptional ? ' = {}' : ''}) => call(handlers.${name}, input)`,
    );
    file.addFunction({
      name: 'shellMachine',
      isExported: true,
      parameters: [
        { name: 'handlers', type: 'Partial<Handlers>' },
        { name: 'call', type: 'Call' },
      ],
      returnType: 'Machine',
      statements: `return {\n${rows.join(',\n')} };`,
    });
  });

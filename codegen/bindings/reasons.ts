import { VariableDeclarationKind } from 'ts-morph';
import { commonErrors, errors } from '../../spec/errors.ts';
import type { Model } from '../model.ts';
import { emit, quote } from '../source-file.ts';

/** One of Effect's tagged errors for each code. */
export const emitReasons = (): string =>
  emit('spec/errors.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: 'effect', namedImports: ['Data'] },
      { moduleSpecifier: './framework.ts', namedImports: ['ReasonFields'], isTypeOnly: true },
    ]);
    file.addClasses(
      Object.entries(errors).map(([code, { description }]) => ({
        name: `${code}Error`,
        isExported: true,
        docs: [description],
        extends: `Data.TaggedError('${code}Error')<ReasonFields>`,
      })),
    );
  });

/** The codes that each operation can return, as values, so that types and run-time checks cannot differ. */
export const emitDeclaredReasons = (model: Model): string =>
  emit('spec/', (file) => {
    const rows = model.handles.flatMap((handle) =>
      handle.operations.map(
        ({ name, errors: codes = [] }) => `'${handle.name}.${name}': ${quote([...new Set(codes)])}`,
      ),
    );
    const constants = { commonCodes: quote(commonErrors), declaredCodes: `{\n${rows.join(',\n')} }` };
    file.addVariableStatements(
      Object.entries(constants).map(([name, value]) => ({
        isExported: true,
        declarationKind: VariableDeclarationKind.Const,
        declarations: [{ name, initializer: `${value} as const` }],
      })),
    );
  });

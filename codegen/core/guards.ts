import { fieldsOf, type HandleModel, type Model } from '../model.ts';
import { emit, quote } from '../source-file.ts';
import { checkText } from './checks.ts';

function members(handle: HandleModel): string[] {
  const properties = fieldsOf(handle.properties).map(({ name }) => `get ${name}() { return target.${name}; }`);
  const operations = handle.operations.map(({ name, input, inputOptional, capability }) => {
    const rules = [quote(name), checkText(input, 'checks.'), 'input', `(input) => target.${name}(input)`];
    if (capability) rules.push(quote(capability));
    return `${name}: (input${inputOptional ? ' = {}' : ''}) => guard(${rules.join(', ')})`;
  });
  const dispose = handle.dispose ? ['[Symbol.asyncDispose]: () => target[Symbol.asyncDispose]()'] : [];
  return [...properties, ...operations, ...dispose];
}

/** For each handle, a wrapper that shows only the spec's members and checks every call. */
export const emitGuards = (model: Model): string =>
  emit('spec/', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../validation/guard.ts', namedImports: ['Guard'], isTypeOnly: true },
      { moduleSpecifier: './checks.ts', namespaceImport: 'checks' },
      { moduleSpecifier: './types.ts', namespaceImport: 'types', isTypeOnly: true },
    ]);
    file.addFunctions(
      model.handles.map((handle) => ({
        name: `guard${handle.name}`,
        isExported: true,
        parameters: [
          { name: 'guard', type: 'Guard' },
          { name: 'target', type: `types.${handle.name}` },
        ],
        returnType: `types.${handle.name}`,
        statements: `return {\n${members(handle).join(',\n')} };`,
      })),
    );
  });

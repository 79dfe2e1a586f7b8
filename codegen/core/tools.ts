import { fieldsOf, type Model, type Schema } from '../model.ts';
import { emit, quote } from '../source-file.ts';
import { checkText } from './checks.ts';

/** Only the keywords that every model's API accepts. The check still enforces the rest. */
function jsonSchema(input: Schema): object {
  const properties = fieldsOf(input).map(({ name, schema: { type, description, minimum, maximum } }) => [
    name,
    { type, description, minimum, maximum },
  ]);
  const required = input.required ?? [];
  return { type: 'object', properties: Object.fromEntries(properties), required, additionalProperties: false };
}

export const emitTools = (model: Model): string =>
  emit('spec/tools.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../types.ts', namedImports: ['ToolDefinition'], isTypeOnly: true },
      { moduleSpecifier: '../../support/generated/checks.ts', namespaceImport: 'checks' },
      { moduleSpecifier: '../../support/generated/types.ts', namespaceImport: 'types', isTypeOnly: true },
    ]);
    for (const { name, identifier, description, effect, input } of model.tools) {
      const members = [
        `name: ${quote(name)}`,
        `description: ${quote(description)}`,
        `inputSchema: ${quote(jsonSchema(input))}`,
        `readOnly: ${effect === 'readOnly'}`,
        `destructive: ${effect === 'destructive'}`,
        `check: ${checkText(input, 'checks.')}`,
      ];
      file.addStatements(
        `\nexport const ${identifier}: ToolDefinition<types.${input.title}> = {\n${members.join(',\n')} };`,
      );
    }
  });

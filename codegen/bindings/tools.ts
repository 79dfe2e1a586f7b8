import type { Model, ToolModel } from '../model.ts';
import { emit, quote } from '../source-file.ts';

/**
 * A binding's tools by name, with and without a checkout. Its `tool.ts` gives the type `CodingTool` and the function
 * `define`, and `handler` too where the framework keeps handlers apart from definitions.
 */
export const emitBindingTools = (model: Model, { handlers = false } = {}): string =>
  emit('spec/tools.ts', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../../core/kit.ts', namedImports: ['toolDefinitions', 'type Toolset', 'type types'] },
      {
        moduleSpecifier: './tool.ts',
        namedImports: ['type CodingTool', 'define', ...(handlers ? ['type Handlers', 'handler'] : [])],
      },
    ]);
    const groups = [
      { prefix: 'sandbox', type: 'SandboxTools', tools: model.tools.filter(({ needsCheckout }) => !needsCheckout) },
      { prefix: 'checkout', type: 'CheckoutTools', tools: model.tools },
    ];
    for (const { prefix, type, tools } of groups) {
      const members = (value: (tool: ToolModel) => string): string =>
        `{\n${tools.map((tool) => `${tool.name}: ${value(tool)}`).join(',\n')} }`;
      const types = members(({ name, input }) => `CodingTool<${quote(name)}, types.${input.title}>`);
      const defined = members(
        ({ name, identifier }) => `define(tools, ${quote(name)}, toolDefinitions.${identifier}.check)`,
      );
      file.addStatements(`\nexport type ${type} = ${types};`);
      file.addStatements(`\nexport const ${prefix}Tools = (tools: Toolset): ${type} => (${defined});`);
      if (!handlers) continue;
      const handled = members(({ name }) => `handler(tools, ${quote(name)})`);
      file.addStatements(`\nexport const ${prefix}Handlers = (tools: Toolset): Handlers<${type}> => (${handled});`);
    }
  });

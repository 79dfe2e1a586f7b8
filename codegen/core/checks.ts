import { VariableDeclarationKind } from 'ts-morph';
import { fieldsOf, lowerFirst, type Model, recordValues, type Schema } from '../model.ts';
import { emit, quote } from '../source-file.ts';

/** An expression that checks a schema. `scope` qualifies the checks of named schemas. */
export function checkText(schema: Schema | undefined, scope = ''): string {
  if (schema === undefined) return 'is.nothing';
  return schema.title === undefined ? checkBody(schema, scope) : `${scope}${lowerFirst(schema.title)}`;
}

function checkBody(schema: Schema, scope: string): string {
  const inner = (child: Schema): string => checkText(child, scope);
  if (schema.secret) return `is.secret(${checkBody({ ...schema, secret: false }, scope)})`;
  if (schema.native) return `is.${schema.native}`;
  if (schema.const !== undefined) return `is.oneOf([${quote(schema.const)}])`;
  if (schema.enum) return `is.oneOf(${quote(schema.enum)})`;
  if (schema.anyOf) return `is.union([${schema.anyOf.map(inner).join(', ')}])`;
  if (schema.items) return `is.array(${inner(schema.items)}, ${schema.minItems ?? 0})`;
  const values = recordValues(schema);
  if (values) {
    const most = schema.maxProperties === undefined ? '' : `, ${schema.maxProperties}`;
    return `is.record(${inner(schema.propertyNames ?? { type: 'string' })}, ${inner(values)}${most})`;
  }
  if (schema.properties) {
    const members = fieldsOf(schema).map(
      ({ name, schema: member, required }) => `${name}: ${required ? inner(member) : `is.optional(${inner(member)})`}`,
    );
    return `is.object({ ${members.join(', ')} }${schema.exactlyOne ? `, ${quote(schema.exactlyOne)}` : ''})`;
  }
  if (schema.pattern) return `is.matching(${new RegExp(schema.pattern)}, ${quote(schema.expected)})`;
  if (schema.type === 'number' && schema.minimum !== undefined && schema.maximum !== undefined)
    return `is.between(${schema.minimum}, ${schema.maximum})`;
  if (schema.type === 'integer') {
    const bounds = [schema.minimum ?? Number.MIN_SAFE_INTEGER, schema.maximum];
    return `is.integer(${bounds.filter((bound) => bound !== undefined).join(', ')})`;
  }
  return `is.${schema.type ?? 'anything'}`;
}

export const emitChecks = (model: Model): string =>
  emit('spec/', (file) => {
    file.addImportDeclarations([
      { moduleSpecifier: '../validation/is.ts', namespaceImport: 'is' },
      { moduleSpecifier: './types.ts', namespaceImport: 'types', isTypeOnly: true },
    ]);
    file.addVariableStatements(
      [...model.named].map(([name, schema]) => ({
        isExported: true,
        leadingTrivia: '\n',
        declarationKind: VariableDeclarationKind.Const,
        declarations: [{ name: lowerFirst(name), type: `is.Check<types.${name}>`, initializer: checkBody(schema, '') }],
      })),
    );
  });

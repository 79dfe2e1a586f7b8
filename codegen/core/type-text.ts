import { fieldsOf, recordValues, type Schema } from '../model.ts';
import { quote } from '../source-file.ts';

/** The TypeScript type of a schema: its name where it has one. */
export const typeText = (schema: Schema | undefined): string =>
  schema === undefined ? 'void' : (schema.title ?? typeBody(schema));

export function typeBody(schema: Schema): string {
  if (schema.typescript) return schema.typescript;
  if (schema.native === 'stream') return `ReadableStream<${typeText(schema.items)}>`;
  if (schema.const !== undefined) return quote(schema.const);
  if (schema.enum) return schema.enum.map(quote).join(' | ');
  if (schema.anyOf) return schema.anyOf.map(operand).join(' | ');
  if (schema.items) return `readonly ${operand(schema.items)}[]`;
  const values = recordValues(schema);
  if (values) return `Readonly<Record<string, ${typeText(values)}>>`;
  if (schema.properties) {
    const members = fieldsOf(schema).map(
      ({ name, schema: member, required }) => `readonly ${name}${required ? '' : '?'}: ${fieldType(member, required)}`,
    );
    return `{ ${members.join('; ')} }`;
  }
  return schema.type === 'integer' ? 'number' : (schema.type ?? 'unknown');
}

export const fieldType = (schema: Schema, required: boolean): string =>
  required ? typeText(schema) : `${operand(schema)} | undefined`;

// The formatter drops the brackets that turn out not to be needed.
const operand = (schema: Schema): string => (/\s/.test(typeText(schema)) ? `(${typeText(schema)})` : typeText(schema));

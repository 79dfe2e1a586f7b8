import { fieldsOf, type Model, recordValues, type Schema } from '../model.ts';
import { emit, quote } from '../source-file.ts';

const repeats = (schema: Schema): boolean => [schema, ...(schema.anyOf ?? [])].some(({ items }) => items !== undefined);

/** The plan's keys for the core, and the same by flag for the command. */
export const emitPlanKeys = ({ plan }: Model): string =>
  emit('spec/', (file) => {
    const keys = fieldsOf(plan).map(({ name, schema }) => [name, { flag: schema.flag, grants: schema.grants }]);
    const flags = fieldsOf(plan).map(({ name, schema }) => {
      const help = `${schema.description}${repeats(schema) ? ' Can be repeated.' : ''}`;
      return [schema.flag, { key: name, type: schema.value ? 'string' : 'boolean', value: schema.value, help }];
    });
    file.addStatements([
      `export const planKeys = ${quote(Object.fromEntries(keys))} as const;\n`,
      `export const planFlags = ${quote(Object.fromEntries(flags))} as const;`,
    ]);
  });

/** Only standard keywords, since strict validators refuse others. */
function standard(schema: Schema): object {
  const { description, type, anyOf, items, pattern, required } = schema;
  const values = recordValues(schema);
  const fields = schema.properties && fieldsOf(schema).map(({ name, schema }) => [name, standard(schema)]);
  return {
    description,
    type: schema.enum ? 'string' : type,
    enum: schema.enum,
    pattern,
    anyOf: anyOf?.map(standard),
    items: items && standard(items),
    properties: fields && Object.fromEntries(fields),
    required,
    additionalProperties: fields ? false : values && standard(values),
  };
}

export const emitPlanSchema = ({ plan }: Model): string =>
  quote({
    $schema: 'http://json-schema.org/draft-07/schema#',
    $comment: 'Generated from spec/ by `npm run generate`. Do not edit.',
    title: 'sandbay.json',
    description: plan.summary,
    type: 'object',
    properties: {
      $schema: { type: 'string', description: 'Where an editor finds this schema.' },
      ...Object.fromEntries(fieldsOf(plan).map(({ name, schema }) => [name, standard(schema)])),
    },
    additionalProperties: false,
  });

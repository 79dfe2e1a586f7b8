import Type from 'typebox';
import { limits } from './limits.ts';
import { named } from './schema.ts';

/** As Kubernetes has the name of a label, so that a prefix can go before it. */
const Key = Type.String({
  pattern: `^[A-Za-z0-9](?:[\\w.-]{0,${limits.labelKeyCharacters - 2}}[A-Za-z0-9])?$`,
  expected: `1 to ${limits.labelKeyCharacters} letters, digits, "-", "_" and ".", starting and ending with a letter or digit`,
});

/** A container's label carries any of these. Kubernetes would take a digest, with the text in an annotation. */
const Value = Type.String({
  pattern: `^[ -~\\u00a0-\\uffff]{0,${limits.labelValueCharacters}}$`,
  expected: `a string of at most ${limits.labelValueCharacters} characters, none of them a control character`,
});

export const Labels = named(
  'Labels',
  'Keys and values of your own, to find a sandbox by. They are stored in the clear.',
  Type.Record(Type.String(), Value, { propertyNames: Key, maxProperties: limits.labels }),
);

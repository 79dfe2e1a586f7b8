import Type from 'typebox';
import { capabilities } from './capabilities.ts';
import { limits } from './limits.ts';
import { field, named, secret, shape } from './schema.ts';

// `expected` is how an error message words a pattern.

export const Text = Type.String({ pattern: '^[^\\0]*$', expected: 'a string without NUL characters' });

export const Name = Type.String({ pattern: '^[^\\0]+$', expected: 'a non-empty string without NUL characters' });

export const Path = Type.String({
  pattern: '^[^\\0]{1,4096}$',
  expected: 'a path of 1 to 4096 characters, none of them NUL',
});

export const Id = Type.String({
  pattern: '^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$',
  expected: '1 to 63 letters, digits, "-" and "_", starting with a letter or digit',
});

export const EnvName = Type.String({ pattern: '^[^=\\0]+$', expected: 'a variable name without "=" or NUL' });

export const Env = secret(Type.Record(Type.String(), Text, { propertyNames: EnvName }));

export const Count = Type.Integer({ minimum: 0 });

/** The maximum is the longest delay that a timer takes. */
export const Milliseconds = Type.Integer({ minimum: 0, maximum: 2 ** 31 - 1 });
export const Timeout = Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 });

export const IdleTime = Type.Integer({ minimum: 1, maximum: limits.idleStopMs });

export const Port = Type.Integer({ minimum: 1, maximum: 65_535 });
export const PortOrAny = Type.Integer({ minimum: 0, maximum: 65_535 });

export const Mode = Type.Integer({ minimum: 0, maximum: 0o7777 });

export const Capabilities = named(
  'Capabilities',
  'What a sandbox can really do. An operation without its capability returns `Unsupported`.',
  shape(Object.fromEntries(Object.entries(capabilities).map(([name, text]) => [name, field(Type.Boolean(), text)]))),
);

export const Line = Type.String({ pattern: '^[^\\0\\r\\n]+$', expected: 'one non-empty line of text' });

export const Positive = Type.Integer({ minimum: 1 });

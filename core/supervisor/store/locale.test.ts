import { afterEach, expect, test, vi } from 'vitest';
import { localeVariables } from './locale.ts';

afterEach(() => void vi.unstubAllEnvs());

test.skipIf(process.platform !== 'linux').for([
  [{}, {}],
  [{ LANG: '' }, {}],
  [{ LANG: 'xx_XX.UTF-8', LC_TIME: 'xx_XX.UTF-8' }, {}],
  [{ LANG: 'POSIX', LC_ALL: 'C', LC_CTYPE: 'UTF-8' }, {}],
  [
    { LANG: 'C.utf8', LC_COLLATE: 'C', LANGUAGE: 'de' },
    { LANG: 'C.utf8', LC_COLLATE: 'C', LANGUAGE: 'de' },
  ],
])('on Linux, a caller with %j gives programs a UTF-8 locale', ([given, kept]) => {
  for (const name of Object.keys(process.env)) if (/^(LANG|LC_)/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(given)) vi.stubEnv(name, value);
  expect(localeVariables()).toEqual({ LANG: 'C.UTF-8', ...kept });
});

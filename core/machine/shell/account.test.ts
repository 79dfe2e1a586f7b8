import { expect, it } from 'vitest';
import { accountVariables, rowsOf } from './account.ts';

it.each([
  [undefined, 'C C.utf8 POSIX', 'C.UTF-8'],
  ['POSIX', 'C C.utf8 POSIX', 'C.UTF-8'],
  ['en_US.UTF-8', 'C C.utf8 POSIX', 'C.UTF-8'],
  ['de_DE.UTF-8', 'C C.utf8 de_DE.utf8', 'de_DE.UTF-8'],
  [undefined, 'C af_ZA.UTF-8 en_US.UTF-8', 'en_US.UTF-8'],
  [undefined, 'C POSIX', undefined],
  [undefined, undefined, 'C.UTF-8'],
])('with LANG %s and the locales %s, commands get %s', (LANG, installed, expected) => {
  const rows = rowsOf(`cue uid 7\ncue user \n${installed ? `cue locales ${installed}` : ''}`, 'cue');
  expect(accountVariables(rows, { LANG })).toEqual({ USER: '7', LOGNAME: '7', LANG: expected });
});

import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { hiddenField } from '../support/hidden-field.ts';
import { internalsOf, withInternals } from './internals.ts';
import { sharedView } from './view/view.ts';

const placement = { token: 'a-secret' };
const sandbox = withInternals({ id: 'one' }, { placement });

test('printing a handle shows nothing of what is behind it', () => {
  expect(inspect(sandbox, { depth: null, showHidden: true })).not.toContain('a-secret');
  expect(JSON.stringify(sandbox)).toBe('{"id":"one"}');
});

test('a copy has the internals of its original, and a view has all but the ports', () => {
  const own = internalsOf(sandbox);
  const view = internalsOf(sharedView(sandbox, []));
  expect(internalsOf({ ...sandbox })).toBe(own);
  expect(view.placement).toBe(placement);
  expect(view.fileQueues).toBe(own.fileQueues);
  expect(view.portUsers).not.toBe(own.portUsers);
});

test('a wrapper is not taken for the original', () => {
  const field = hiddenField();
  const handle = field.attach({}, 'state');
  const found = [handle, { ...handle }, new Proxy(handle, {}), undefined].map(field.ofOriginal);
  expect(found).toEqual(['state', undefined, undefined, undefined]);
});

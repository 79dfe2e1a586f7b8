import { expect, it } from 'vitest';
import { cases } from '../../conformance/cases/index.ts';
import { spec } from '../../spec/index.ts';
import { sandbox } from '../../spec/sandbox.ts';
import { missingCases } from './coverage.ts';

it('finds a case for all of the spec', () => {
  expect(missingCases(spec.handles, cases)).toEqual([]);
});

it('names a new operation, and the refusal that its capability calls for', () => {
  const pause = { description: 'Pauses it.', kind: 'call', input: {}, capability: 'snapshots' } as const;
  expect(missingCases([{ ...sandbox, operations: { pause } }], cases)).toEqual([
    'No conformance case checks Sandbox.pause.',
    'No conformance case sees Unsupported from Sandbox.pause without `snapshots`.',
  ]);
});

it.each([
  ['files.hard-link', ['checks Sandbox.hardLink']],
  ['workspace.saved', ['list', 'read', 'remove'].map((name) => `checks SavedPatches.${name}`)],
  ['files.read-limit', ['sees the error code LimitExceeded']],
  ['watch.', ['checks Sandbox.watch', 'proves the capability `watch`']],
  [
    'capabilities.no-watch',
    ['sees Unsupported from Sandbox.watch without `watch`', 'sees Unsupported without `watch`'],
  ],
])('says what is missing without %s', (prefix, missing) => {
  const others = cases.filter(({ id }) => !id.startsWith(prefix));
  expect(missingCases(spec.handles, others)).toEqual(missing.map((what) => `No conformance case ${what}.`));
});

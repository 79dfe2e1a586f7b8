import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimManifest } from './manifests/claim.ts';
import { annotationsOf, holdingOf, recordOf, summarize } from './record.ts';

const frozen = join(import.meta.dirname, '../../../scripts/package/fixtures/kubernetes-1/claim.json');
const claim = JSON.parse(readFileSync(frozen, 'utf8'));
const annotated = (record: object) => ({
  ...claim,
  metadata: { ...claim.metadata, annotations: { 'sandbay/id': 'Task_7', 'sandbay/record': JSON.stringify(record) } },
});

test('a stored claim is read, and is written in the same form', () => {
  const holding = holdingOf({ claim });
  const record = recordOf(holding);
  expect(summarize(holding, record)).toEqual({
    id: 'Task_7',
    status: 'stopped',
    root: '/sandbay/sandboxes/Task_7/workspace',
    createdAt: '2026-01-02T03:04:05.006Z',
    usedAt: '2026-01-03T00:00:00.000Z',
    labels: { team: 'core', owner: 'Ann Lee' },
  });
  expect(record).toMatchObject({ image: 'node:24', pod: { runtimeClassName: 'gvisor' }, removers: ['a'] });
  expect(claim).toMatchObject(
    claimManifest({ ...record.sandbox, annotations: annotationsOf(record) }, record.pod.volume),
  );
});

test('a record of a newer format, or of another sandbox, is refused', () => {
  const record = recordOf(holdingOf({ claim }));
  expect(() => recordOf(holdingOf({ claim: annotated({ ...record, format: 2 }) }))).toThrow(/newer Sandbay/);
  const others = { ...record, sandbox: { ...record.sandbox, nonce: 'other' } };
  expect(() => recordOf(holdingOf({ claim: annotated(others) }))).toThrow(/another sandbox’s/);
});

test('neither a copy of a claim nor a pod with another nonce is the sandbox’s', () => {
  expect(holdingOf({ claim: { ...claim, metadata: { ...claim.metadata, name: 'backup' } } })).toBeUndefined();
  const pod = { kind: 'Pod', metadata: { name: claim.metadata.name, labels: { 'sandbay/nonce': 'other' } } };
  expect(holdingOf({ claim, pod })).toMatchObject({ id: 'Task_7', pod: undefined });
});

test.for([
  ['an idle pod says', 'last used at 1767484800\n', '2026-01-04T00:00:00.000Z'],
  ['a pod that was cut short ended', '', '2026-01-05T00:00:00.000Z'],
  ['it ended, whatever it says', 'last used at 99999999999\n', '2026-01-05T00:00:00.000Z'],
])('the last use is when %s', ([, message, usedAt]) => {
  const state = { terminated: { message, finishedAt: '2026-01-05T00:00:00Z' } };
  const pod = { kind: 'Pod', metadata: claim.metadata, status: { containerStatuses: [{ name: 'sandbox', state }] } };
  const holding = holdingOf({ claim, pod });
  expect(summarize(holding, recordOf(holding))).toMatchObject({ status: 'stopped', usedAt });
});

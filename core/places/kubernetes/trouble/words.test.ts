// For what the test cluster cannot cause, these are the words of Kubernetes' own components.
import { expect, test } from 'vitest';
import { whyEnded } from './ended.ts';
import { refusal } from './refusal.ts';
import { whyNotStarting } from './starting.ts';

const metadata = { uid: 'now' };
const podWith = (state) => ({ metadata, status: { containerStatuses: [{ name: 'sandbox', image: 'a', state }] } });
const event = (reason, message, count = 1, uid = 'now') => ({ involvedObject: { uid }, reason, message, count });
const errorOf = (pod, events = [], claim = undefined) =>
  whyNotStarting({ pod, claim, events }, 100_000, undefined).error;

test('a kill for memory is named', () => {
  expect(whyEnded(podWith({ terminated: { reason: 'OOMKilled', exitCode: 137 } }))).toEqual({
    reason: 'OOMKilled',
    message: 'The pod ran out of memory and was killed (OOMKilled).',
  });
  expect(whyEnded(podWith({ running: {} }))).toBeUndefined();
});

test('what a sandbox leaves as its last words is one line without control codes', () => {
  const ended = whyEnded(
    podWith({ terminated: { exitCode: 3, message: '\x1b[31mred\x1b]0;title\x07\r\nnext\u202e\b' } }),
  );
  expect(ended?.message).toBe('The pod ended with code 3 (Error): red next\\u{202e}\\u{8}.');
});

test('a pull that may get better is tried three times, and the node’s own throttle is waited for', () => {
  const pulling = (message) => podWith({ waiting: { reason: 'ErrImagePull', message } });
  const failed = (count) => [event('Failed', 'Failed to pull image "a"', count)];
  expect(errorOf(pulling('503 Service Unavailable'), failed(2))).toBeUndefined();
  expect(errorOf(pulling('503 Service Unavailable'), failed(3))).toMatchObject({
    code: 'Unavailable',
    retryable: true,
  });
  expect(errorOf(pulling('pull QPS exceeded'), failed(9))).toBeUndefined();
});

test('a volume that another node holds is waited for, and an earlier pod’s events do not count', () => {
  const creating = podWith({ waiting: { reason: 'ContainerCreating' } });
  expect(errorOf(creating, [event('FailedAttachVolume', 'Multi-Attach error for volume "pvc-1"', 20)])).toBeUndefined();
  expect(errorOf(creating, [event('FailedMount', 'secret "key" not found', 1, 'earlier')])).toBeUndefined();
});

test('a provisioner that never answers is given up on, and a slow one is not', () => {
  const claim = { metadata: { uid: 'claim' }, status: { phase: 'Pending' } };
  const asked = event('ExternalProvisioning', 'Waiting for a volume to be created', 9, 'claim');
  expect(errorOf({ metadata }, [asked], claim)?.message).toContain('Waiting for a volume to be created');
  expect(errorOf({ metadata }, [asked, event('Provisioning', '', 1, 'claim')], claim)).toBeUndefined();
});

test.for([
  [
    'The connection to the server localhost:8080 was refused - did you specify the right host or port?',
    'Unavailable',
    false,
  ],
  [
    'The connection to the server 10.0.0.1:6443 was refused - did you specify the right host or port?',
    'Unavailable',
    true,
  ],
  ['Unable to connect to the server: getting credentials: exec: executable aws not found', 'Authentication', false],
  ['Error from server: admission webhook "policy.example" denied the request: no', 'PermissionDenied', false],
  ['Error from server (TooManyRequests): the server has received too many requests', 'Unavailable', true],
  ['error: something new', 'Failed', false],
])('%j is %s', ([said, code, retryable]) => {
  expect(refusal(`E1231 14:02:01.1 1 memcache.go:265] connection refused\n${said}`)).toMatchObject({
    code,
    retryable,
  });
});

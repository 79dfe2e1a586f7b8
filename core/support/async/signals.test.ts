import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { anySignal } from './signals.ts';

test('a joined signal keeps its sources from the garbage collector', async () => {
  setFlagsFromString('--expose-gc');
  const source = new WeakRef(new AbortController().signal);
  const joined = anySignal(undefined, source.deref());
  await nextTurn();
  runInNewContext('gc')();
  expect([source.deref()?.aborted, joined.aborted]).toEqual([false, false]);
});

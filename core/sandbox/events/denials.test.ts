import { ResultAsync } from 'neverthrow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { events } from '../../support/events/channel.ts';
import { watchingDenials } from './denials.ts';

test('a gateway that never answers holds commands up only once, and not for ever', async () => {
  const listener = () => {};
  events.subscribe(listener);
  onTestFinished(() => void events.unsubscribe(listener));
  const patience = new AbortController();
  vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(patience.signal);
  const connection = { network: { overhear: () => new ResultAsync(new Promise(() => {})) } };
  const waiting = watchingDenials({ id: 'a', root: '/' }, connection);
  patience.abort();
  expect((await waiting).isOk()).toBe(true);
  expect(watchingDenials({ id: 'a', root: '/' }, connection)).toBeUndefined();
});

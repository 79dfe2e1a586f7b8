import { duplexPair } from 'node:stream';
import { expect, test } from 'vitest';
import { askIfRunning } from './channel.ts';

/** Each connection in turn is cut, is answered, or finds no gateway. */
function ask(...fates) {
  async function connect() {
    const fate = fates.shift();
    if (fate === 'absent') return undefined;
    const [near, far] = duplexPair();
    far.once('data', () => (fate === 'cut' ? near.destroy() : far.write('{"missingSecrets":["a"]}\n')));
    return near;
  }
  const request = { action: 'refresh', proxies: {}, certificates: [] };
  return askIfRunning({ connect, lastWords: () => '' }, request, new AbortController().signal);
}

test('a link that drops before the answer is not taken for a gateway that does not run', async () => {
  expect((await ask('cut', 'answered')).reply).toEqual({ missingSecrets: ['a'] });
  expect(await ask('cut', 'absent')).toBeUndefined();
  await expect(ask('cut', 'cut', 'cut')).rejects.toMatchObject({ code: 'ConnectionLost' });
});

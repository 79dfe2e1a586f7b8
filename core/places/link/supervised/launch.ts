import type { Transport } from '../../../machine/host/wire/pipe.ts';
import { newToken } from '../../../machine/shell/channel/records.ts';
import { quote } from '../../../machine/shell/quote.ts';
import { hash, source } from '../../../supervisor/bundle.js';
import { supervisorFile } from '../../../supervisor/carried.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { mentionLayers, slowCopyCode } from '../../../support/errors/slow-copy.ts';
import { countdown } from '../countdown.ts';
import { awaitCue, complaints } from '../cue.ts';
import type { Remote, RemoteChannel } from '../remote.ts';
import launch from './launch.sh.ts';
import { loader, packed } from './loader.ts';

const uploadPatienceMs = 600_000;
const uploadSilenceSeconds = 30;

async function upload(): Promise<Buffer> {
  const [host, gateway] = await Promise.all([
    import('../../../machine/host/bundle.js'),
    import('../../../supervisor/network/bundle.js'),
  ]);
  return packed(supervisorFile(source, host, gateway));
}

/** The loader answers each piece that arrives, which tells a slow link from a silent one. */
async function deliver(channel: RemoteChannel, cue: string): Promise<string | undefined> {
  channel.stdio.write(await upload());
  const { restart, cancel } = countdown(uploadSilenceSeconds, 1000, () => channel.stdio.destroy());
  return awaitCue(channel, cue, undefined, uploadPatienceMs, restart).finally(cancel);
}

/** One channel to a new supervisor, which ends with the link. It gives up if `node` rejects. `onAnswer` is called at the machine's first word. */
export async function launchSupervisor(
  remote: Remote,
  node: Promise<string>,
  onAnswer: () => void,
): Promise<Transport> {
  const cue = newToken();
  const channel = await remote.open(`set -- ${quote(cue, hash, loader)}\n${launch}`);
  const { stdio } = channel;
  channel.exit.catch(() => {});
  const said = complaints(channel);
  // Node prints the supervisor's warnings there. The words that the user gets are the caller's own.
  channel.stderr.on('data', (chunk) => {
    if (String(chunk).includes(`[${slowCopyCode}]`)) mentionLayers();
  });
  const drop = (): void => void stdio.destroy();
  remote.closed.addEventListener('abort', drop);
  stdio.on('error', () => {}).once('close', () => remote.closed.removeEventListener('abort', drop));
  try {
    stdio.write(`${await node}\n`);
    remote.closed.throwIfAborted();
  } catch (error) {
    drop();
    throw error;
  }
  let word = await awaitCue(channel, cue);
  if (word !== undefined) onAnswer();
  if (word === 'missing') word = await deliver(channel, cue);
  if (word === 'ready') return stdio;
  const message = `Cannot start the supervisor. ${await said()}`.trim();
  remote.closed.throwIfAborted();
  throw new SandboxError(word === 'failed' ? 'Failed' : 'ConnectionLost', message);
}

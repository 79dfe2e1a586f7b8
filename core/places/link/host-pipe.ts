import type { Transport } from '../../machine/host/wire/pipe.ts';
import { newToken } from '../../machine/shell/channel/records.ts';
import { quote } from '../../machine/shell/quote.ts';
import { enterRuntime } from '../../machine/shell/runtime.ts';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import { destroyed, rootless } from '../../support/errors/endings.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { awaitCue, complaints } from './cue.ts';
import type { Line } from './line.ts';
import type { Remote, RemoteChannel } from './remote.ts';
import { runRepeatable } from './scripts.ts';
import { linkTmp } from './short-tmp.ts';
import { isCurrent } from './store-scripts.ts';

const upload = `${enterRuntime}
umask 077; temporary=$runtime/$2; trap 'rm -f "$temporary"' EXIT
cat >"$temporary"
[ "$(wc -c <"$temporary")" -eq "$3" ]
mv -f "$temporary" "$runtime/host-$1.cjs"`;

/** Runs the host's file only if it has the right hash. Not every machine has a tool for that, but Node does. */
const loader = `var file = process.argv[1], hash = require("crypto").createHash("sha256");
if (require("fs").existsSync(file)) hash.update(require("fs").readFileSync(file));
if (file.endsWith("-" + hash.digest("hex").slice(0, 16) + ".cjs")) require(file);
else console.log(process.argv[3] + " missing");`;

const relay = `cue=$3
say() { echo "$cue $1"; exit; }
if [ "$4" = start ]; then ${isCurrent} || say destroyed; [ -d "$6" ] || say rootless; fi
${enterRuntime} || say failed
${linkTmp}
[ "$4" != start ] || link_tmp "$1" "$5" || link_tmp "$1" "$5" || say failed
unset NODE_OPTIONS
exec "$7" -e ${quote(loader)} "$runtime/host-$8.cjs" relay "$3" "$4" "$5" "$6" "$1"`;

export interface HostRoute {
  readonly line: Line;
  readonly stored: StoredSandbox;
  readonly node: string;
}

/** `join` is for a host that must be running already. */
export type RelayMode = 'start' | 'join';

function refusal(stored: StoredSandbox, mode: RelayMode, word: string | undefined, said: string): SandboxError {
  const { id } = stored.record;
  if (word === 'destroyed') return destroyed(id);
  if (word === 'rootless') return rootless(id, stored.root);
  if (word === 'missing') return new SandboxError('Failed', 'The host was damaged on its way to the machine.');
  if (word === 'failed') return new SandboxError('Failed', `Cannot start sandbox "${id}": ${said}`);
  const message = `The host of sandbox "${id}" ${word === 'absent' ? 'is not running' : 'was not reached'}. ${said}`;
  return new SandboxError('ConnectionLost', message.trim(), { retryable: word !== 'absent' || mode === 'start' });
}

/** Ties a long-lived channel to its link: it has a lease, which `ref` and `unref` steer, and ends with it. */
export function leased(line: Line, remote: Remote, { stdio }: RemoteChannel): Transport {
  const lease = line.lease();
  const drop = (): void => {
    remote.closed.removeEventListener('abort', drop);
    lease.release();
    stdio.destroy();
  };
  remote.closed.addEventListener('abort', drop);
  stdio.once('close', drop);
  if (remote.closed.aborted || stdio.destroyed) drop();
  // An SSH channel says `close` only once the other end has answered, and its output has been read.
  const destroy = stdio.destroy.bind(stdio);
  return Object.assign(stdio, {
    ref: () => lease.hold(true),
    unref: () => lease.hold(false),
    destroy: (error?: Error) => {
      remote.closed.removeEventListener('abort', drop);
      lease.release();
      return destroy(error);
    },
  });
}

/** One channel to the sandbox's host. The host's file is uploaded first if the machine lacks it. */
export const hostPipe = (route: HostRoute, mode: RelayMode, signal: AbortSignal | undefined): Promise<Transport> =>
  route.line.use(async (remote) => {
    const { line, stored, node } = route;
    const { hash, source } = await import('../../machine/host/bundle.js');
    for (let uploaded = false; ; uploaded = true) {
      const cue = newToken();
      const args = quote(stored.directory, stored.record.nonce, cue, mode, stored.token, stored.root, node, hash);
      const channel = await remote.open(`set -- ${args}\n${relay}`);
      channel.exit.catch(() => {});
      const said = complaints(channel);
      const transport = leased(line, remote, channel);
      const word = await awaitCue(channel, cue, signal);
      if (word === 'ready') return transport;
      const words = await said();
      if (word !== 'missing' || uploaded) throw refusal(stored, mode, word, words);
      const file = [hash, cue, Buffer.byteLength(source)];
      await runRepeatable(line, { action: 'upload the host', script: upload, args: file, stdin: source, signal });
    }
  }, signal);

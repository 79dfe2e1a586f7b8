import { gzipSync } from 'node:zlib';
import type { Transport } from '../../../machine/host/wire/pipe.ts';
import { newToken } from '../../../machine/shell/channel/records.ts';
import { quote } from '../../../machine/shell/quote.ts';
import { hash, source } from '../../../supervisor/bundle.js';
import { supervisorFile } from '../../../supervisor/carried.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { mentionLayers, slowCopyCode } from '../../../support/errors/slow-copy.ts';
import { awaitCue, complaints } from '../cue.ts';
import type { Remote } from '../remote.ts';
import launch from './launch.sh.ts';

/**
 * Runs the supervisor's file only if it has the right hash, and otherwise asks for it. It runs from memory, so that a
 * sandbox can be destroyed on a disk that is full.
 */
const loader = `const fs = require("fs"), [, file, cue] = process.argv;
const isSound = (text) => file.endsWith("-" + require("crypto").createHash("sha256").update(text).digest("hex").slice(0, 16) + ".cjs");
const run = (text) => { console.log(cue + " ready"); require("vm").compileFunction(String(text), ["require"], { filename: file })(require); };
const kept = fs.existsSync(file) ? fs.readFileSync(file) : "", chunks = [];
const take = (chunk) => {
  chunks.push(chunk);
  const sent = Buffer.concat(chunks), draft = file + "." + cue;
  if (sent.length < 4 || sent.length < 4 + sent.readUInt32BE()) return;
  process.stdin.off("data", take);
  const text = require("zlib").gunzipSync(sent.subarray(4));
  if (!isSound(text)) throw new Error("The supervisor was damaged on its way.");
  try { fs.writeFileSync(draft, text, { mode: 0o600 }); fs.renameSync(draft, file); } catch { fs.rmSync(draft, { force: true }); }
  run(text);
};
if (isSound(kept)) run(kept);
else { process.stdin.on("data", take); console.log(cue + " missing"); }`;

const uploadPatienceMs = 600_000;

/** The whole file, packed, after its length. */
async function upload(): Promise<Buffer> {
  const [host, gateway] = await Promise.all([
    import('../../../machine/host/bundle.js'),
    import('../../../supervisor/network/bundle.js'),
  ]);
  const packed = gzipSync(supervisorFile(source, host, gateway), { level: 3 });
  const length = Buffer.alloc(4);
  length.writeUInt32BE(packed.length);
  return Buffer.concat([length, packed]);
}

/** One channel to a new supervisor, which ends with the link. It gives up if `node` rejects. */
export async function launchSupervisor(remote: Remote, node: Promise<string>): Promise<Transport> {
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
  if (word === 'missing') {
    stdio.write(await upload());
    word = await awaitCue(channel, cue, undefined, uploadPatienceMs);
  }
  if (word === 'ready') return stdio;
  const message = `Cannot start the supervisor. ${await said()}`.trim();
  remote.closed.throwIfAborted();
  throw new SandboxError(word === 'failed' ? 'Failed' : 'ConnectionLost', message);
}

import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content } from '../../../support/generated/types.ts';
import { forEachChunk } from '../../../support/streams/content.ts';
import type { Channel } from '../channel/channel.ts';
import type { Runner } from '../channel/runner.ts';
import { makeScratch, removeScratch, upload } from '../channel/transfer.ts';
import { asOneLine, launcher, loaders, type Plan, wrapper } from './scripts.ts';

/** A command's standard input. */
export interface Input {
  /** Gives false when the command stops reading, and throws when the source fails. */
  write(content: Content, signal?: AbortSignal): Promise<boolean>;
  end(): Promise<void>;
}

export interface Launched {
  readonly channel: Channel;
  readonly input: Input;
}

/** Each chunk travels as a file, whose name then goes down a pipe that the command's script reads. */
function inputInParts(runner: Runner, scratch: string): Input {
  let parts = 0;
  let open = true;
  const script = '[ ! -p "$1/next" ] || { echo "$2" 1<>"$1/next"; echo sent; }';
  const announce = async (word: string | number): Promise<void> => {
    if (!(await runner.run({ action: 'write to the process', script, args: [scratch, word] }))) open = false;
  };
  const send = async (chunk: Uint8Array): Promise<void> => {
    const part = parts++;
    await upload(runner, `${scratch}/${part}`, chunk);
    await announce(part);
  };
  return {
    write: async (content, signal) => {
      if (open) await forEachChunk(content, send, signal);
      return open;
    },
    end: async () => {
      open = false;
      if (scratch) await announce('end');
    },
  };
}

async function launchByFiles(runner: Runner, plan: Plan, script: string): Promise<Launched> {
  const { shell } = runner;
  const { signal, stdin = '' } = plan.input;
  if (plan.hasSecrets && shell.write === undefined) {
    const message =
      'This sandbox has neither stdin nor file writes, so `env` would show in a command line. Leave it out.';
    throw new SandboxError('Unsupported', message);
  }
  const byFile = plan.hasSecrets || Buffer.byteLength(script) > 16_384;
  const scratch = byFile || plan.stdin !== 'none' ? await makeScratch(runner) : '';
  try {
    if (plan.stdin === 'file') await upload(runner, `${scratch}/in`, stdin, signal);
    if (byFile) await upload(runner, `${scratch}/launch`, script, signal);
    const whole = wrapper(plan, byFile ? loaders.file : script, scratch, shell.buffered === true);
    return { channel: await runner.open(whole, 'command', signal), input: inputInParts(runner, scratch) };
  } catch (error) {
    if (scratch) await removeScratch(runner, scratch);
    throw error;
  }
}

export async function launch(runner: Runner, plan: Plan): Promise<Launched> {
  const script = launcher(plan);
  if (!runner.shell.stdin) return launchByFiles(runner, plan, script);
  const whole = wrapper(plan, loaders.stdin, '', runner.shell.buffered === true);
  const channel = await runner.open(whole, 'command', plan.input.signal);
  const sent = channel.write(asOneLine(script));
  const input: Input = {
    write: (content, signal) => sent.then(() => channel.write(content, signal)),
    end: () => sent.then(() => channel.endInput()),
  };
  return { channel, input };
}

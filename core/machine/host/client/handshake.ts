import { abortedError, SandboxError } from '../../../support/errors/sandbox-error.ts';
import { welcome } from '../../../support/generated/checks.ts';
import type { Hello, Welcome } from '../../../support/generated/types.ts';
import { decodeJson, encodeFrame, encodeJson, type Frame, FrameType, protocolVersion } from '../wire/frames.ts';
import { Pipe, type Transport } from '../wire/pipe.ts';
import { brokenProtocol } from './calls.ts';

const handshakeTimeoutMs = 30_000;

function readWelcome({ type, id, payload }: Frame): Welcome {
  if (type === FrameType.bye) {
    throw new SandboxError('ConnectionLost', 'The sandbox’s host no longer has this session. Resume the sandbox.', {
      retryable: false,
    });
  }
  if (type !== FrameType.hello) throw new Error('its first frame is not a hello');
  if (id === protocolVersion) return decodeJson(welcome, payload);
  throw new SandboxError(
    'Unsupported',
    `Another version of Sandbay started this sandbox: its host speaks protocol ${id}, and this one speaks ${protocolVersion}. Stop the sandbox, then resume it.`,
  );
}

/** Greets a host. `adopt` runs before the next frame is read, and must take the pipe over. */
export function handshake(
  transport: Transport,
  hello: Hello,
  adopt: (pipe: Pipe, welcome: Welcome) => void,
  signal: AbortSignal | undefined,
): Promise<Welcome> {
  const pipe = new Pipe(transport);
  let timer: NodeJS.Timeout | undefined;
  let abort = (): void => {};
  return new Promise<Welcome>((resolve, reject) => {
    abort = () => reject(abortedError(signal));
    if (signal?.aborted) return abort();
    signal?.addEventListener('abort', abort);
    const silent = `The sandbox’s host did not answer in ${handshakeTimeoutMs / 1000} s. Stop the sandbox, then resume it.`;
    timer = setTimeout(() => reject(new SandboxError('Unavailable', silent)), handshakeTimeoutMs);
    pipe.listener = {
      frame: (frame) => {
        const answer = readWelcome(frame);
        adopt(pipe, answer);
        resolve(answer);
      },
      closed: (violation) => {
        if (violation === undefined) reject(new SandboxError('ConnectionLost', 'The sandbox’s host hung up.'));
        else reject(SandboxError.isInstance(violation) ? violation : brokenProtocol(violation));
      },
    };
    pipe.write(encodeFrame(FrameType.hello, protocolVersion, 0, encodeJson(hello)));
  })
    .catch((error) => {
      pipe.destroy();
      throw error;
    })
    .finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    });
}

import { constants, type FileHandle, open } from 'node:fs/promises';
import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { OpenFileInput } from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import type { Handlers } from '../generated/dispatch.ts';
import type { Session } from '../program/session.ts';
import { describe } from './describe.ts';
import { onPath } from './paths.ts';
import { fill } from './write.ts';

const { O_APPEND, O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = constants;

function flagBits({ flag = 'r', follow = true }: OpenFileInput): number {
  const reads = flag.startsWith('r');
  const oneWay = reads ? O_RDONLY : O_WRONLY;
  const creation = reads ? 0 : O_CREAT | (flag.startsWith('a') ? O_APPEND : O_TRUNC);
  const exclusive = flag.includes('x') ? O_EXCL : 0;
  // Without O_NONBLOCK, a FIFO would wait for its other end.
  return (flag.endsWith('+') ? O_RDWR : oneWay) | creation | exclusive | (follow ? 0 : O_NOFOLLOW) | O_NONBLOCK;
}

interface Descriptor {
  readonly path: string;
  readonly file: FileHandle;
  readonly forget: () => void;
}

/** The open files of one session. Numbers are never reused, so a late call cannot reach another file. */
export function descriptorHandlers(root: string, session: Session) {
  const descriptors = new Map<number, Descriptor>();
  let last = 0;
  let opening = 0;

  async function add(path: string, input: OpenFileInput): Promise<number> {
    if (descriptors.size + opening >= limits.openFiles) {
      throw new SandboxError('LimitExceeded', `Cannot open ${path}: ${limits.openFiles} files are open. Close one.`);
    }
    opening += 1;
    const file = await open(path, flagBits(input), input.mode).finally(() => {
      opening -= 1;
    });
    last += 1;
    descriptors.set(last, { path, file, forget: session.onEnd(() => void file.close().catch(() => {})) });
    return last;
  }

  const on =
    <Input extends { descriptor: number }, Output>(
      verb: string,
      work: (file: FileHandle, input: Input) => Promise<Output>,
    ) =>
    async (input: Input): Promise<Output> => {
      const found = descriptors.get(input.descriptor);
      if (found === undefined) throw new SandboxError('Closed', `Cannot ${verb} the file: it is closed.`);
      return onPath(verb, found.path, () => work(found.file, input));
    };

  return {
    openDescriptor: (input) => onPath('open', under(root, input.path), (path) => add(path, input)),
    readDescriptor: on('read', async (file, { length, offset }) => {
      const buffer = Buffer.allocUnsafe(Math.min(length, limits.wholeFileBytes));
      return buffer.subarray(0, (await file.read(buffer, 0, buffer.length, offset)).bytesRead);
    }),
    writeDescriptor: on('write', (file, input) => fill(file, input)),
    truncateDescriptor: on('truncate', (file, { size }) => file.truncate(size)),
    statDescriptor: on('stat', async (file) => describe(await file.stat({ bigint: true }))),
    syncDescriptor: on('sync', (file) => file.sync()),
    closeDescriptor: async ({ descriptor }) => {
      const found = descriptors.get(descriptor);
      if (found === undefined) return;
      descriptors.delete(descriptor);
      found.forget();
      await onPath('close', found.path, () => found.file.close());
    },
  } satisfies Partial<Handlers>;
}

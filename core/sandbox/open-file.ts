import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { guardSandboxFile } from '../support/generated/guards.ts';
import type { Machine, OpenFileInput, SandboxFile } from '../support/generated/types.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { guard } from '../support/validation/guard.ts';

function fileHandle(machine: Machine, descriptor: number, appends: boolean): SandboxFile {
  let position = 0;
  const close = (): Fallible<void> =>
    // A session that is over has closed its files.
    machine.closeDescriptor({ descriptor }).orElse((error) => (error.code === 'Closed' ? okAsync() : errAsync(error)));

  return guardSandboxFile(guard, {
    read: (input) => {
      const offset = input.offset ?? position;
      return machine.readDescriptor({ ...input, descriptor, offset }).map((bytes) => {
        if (input.offset === undefined) position = offset + bytes.length;
        return bytes;
      });
    },
    write: (input) => {
      if (appends) return machine.writeDescriptor({ ...input, descriptor });
      const offset = position;
      return machine.writeDescriptor({ ...input, descriptor, offset }).map(() => {
        position = offset + input.content.length;
      });
    },
    seek: ({ offset, from }) => {
      const target = from === 'current' ? position + offset : offset;
      if (target < 0 || !Number.isSafeInteger(target)) {
        const expected = 'an offset that leads to a position from 0 to 2^53 - 1';
        return errAsync(invalidInput('seek', { path: ['offset'], expected, actual: offset }));
      }
      position = target;
      return okAsync(position);
    },
    truncate: (input) =>
      machine.truncateDescriptor({ ...input, descriptor }).map(() => {
        if (!appends) position = Math.min(position, input.size);
      }),
    stat: (input) => machine.statDescriptor({ ...input, descriptor }),
    sync: (input) => machine.syncDescriptor({ ...input, descriptor }),
    close,
    [Symbol.asyncDispose]: async () => void (await close()),
  });
}

export const openFile = (machine: Machine, input: OpenFileInput): Fallible<SandboxFile> =>
  machine.openDescriptor(input).map((descriptor) => fileHandle(machine, descriptor, input.flag?.[0] === 'a'));

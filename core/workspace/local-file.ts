import { posix } from 'node:path';
import { errAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { CheckoutWriteLocalFileInput } from '../support/generated/types.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { exits } from './exits.ts';
import type { Session } from './layout.ts';
import noteWritten from './scripts/note-written.sh.ts';
import recordLocalFile from './scripts/record-local-file.sh.ts';
import { runStep } from './step.ts';

export function writeLocalFile(session: Session, input: CheckoutWriteLocalFileInput): Fallible<void> {
  const { content, signal } = input;
  const path = posix.resolve(session.directory, input.path);
  const parts = posix.relative(session.directory, path).split('/');
  const expected = 'the path of a file inside the checkout and outside .git';
  const outside = (): SandboxError => invalidInput('writeLocalFile', { path: ['path'], expected, actual: input.path });
  if (parts.some((part) => ['', '..', '.git'].includes(part.toLowerCase()))) return errAsync(outside());
  // Recorded first, so that no patch made meanwhile holds it.
  return runStep(session, {
    name: 'writeLocalFile',
    script: recordLocalFile,
    args: [posix.basename(path), ...parts.slice(0, -1)],
    signal,
    refusals: {
      [exits.outside]: outside,
      [exits.isDirectory]: () => new SandboxError('IsDirectory', `Cannot write ${path}: it is a directory.`),
    },
  })
    .andThen(() => session.sandbox.writeFile({ path, content, signal }))
    .andThrough(() => runStep(session, { name: 'writeLocalFile', script: noteWritten, args: [path], signal }));
}

import type { Experimental_SandboxDirectoryEntry as Entry, Experimental_SandboxFileStat as Stat } from 'ai';
import { errAsync, okAsync } from 'neverthrow';
import type { DirectoryEntry, Fallible, FileStat, ListDirectoryInput, RemoveInput, Sandbox } from '../../core/kit.ts';
import { whenMissing } from '../../core/kit.ts';

export const toStat = ({ type, size }: FileStat): Stat => ({
  type: type === 'file' || type === 'directory' ? type : 'other',
  size,
});

const toEntry = ({ name, type }: DirectoryEntry): Entry => ({
  name,
  type: type === 'file' || type === 'directory' || type === 'symlink' ? type : 'other',
});

/** A missing directory lists as `null`, but a file in its place is an error. */
export const listEntries = (sandbox: Sandbox, input: ListDirectoryInput): Fallible<Entry[] | null> =>
  sandbox
    .listDirectory(input)
    .map((entries) => entries.map(toEntry))
    .orElse((error) => (error.code === 'NotFound' ? okAsync(null) : errAsync(error)));

/** Tells whether there was a file. */
export const deleteFile = (sandbox: Sandbox, input: RemoveInput): Fallible<boolean> =>
  sandbox
    .remove(input)
    .map(() => true)
    .orElse(whenMissing(false));

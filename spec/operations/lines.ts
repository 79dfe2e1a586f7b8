import Type from 'typebox';
import { Bytes, field, named, type Operation, optional, shape } from '../schema.ts';
import { Count, Path } from '../values.ts';

const LinePage = named(
  'LinePage',
  'Some lines of a file.',
  shape({
    lines: field(Type.Array(Type.String()), 'The lines as UTF-8, without LF or CRLF and without a byte order mark.'),
    truncated: field(Type.Boolean(), 'Whether the last of them was too long, and only its start is given.'),
    total: optional(
      Count,
      'How many lines the file has. Absent when more follow this page, and perhaps after a cut line in a file of over 16 MiB.',
    ),
    size: field(Count, 'The file’s length in bytes.'),
    head: field(Bytes, 'The file’s first 8 KiB, to tell what kind of file it is.'),
  }),
);

export const readLines: Operation = {
  description: 'Reads one page of lines from a file of any size. Only the page leaves the sandbox.',
  kind: 'call',
  input: {
    path: field(Path, 'A file in the sandbox, absolute or relative to `root`.'),
    offset: optional(Type.Integer({ minimum: 1 }), 'The first line to read, counted from 1. Default: 1.'),
    limit: optional(Count, 'The most lines to read. A page also ends with the line that takes it to 64 KiB.'),
    textOnly: optional(Type.Boolean(), 'Give no lines and no total if `head` has a NUL. Default: false.'),
  },
  output: LinePage,
  errors: ['NotFound', 'NotDirectory', 'PermissionDenied', 'IsDirectory'],
};

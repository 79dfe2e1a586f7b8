import Type from 'typebox';
import { type Constructor, field, named, optional, shape } from './schema.ts';
import { Path } from './values.ts';

const Line = Type.String({ pattern: '^[^\\0\\r\\n]+$', expected: 'one non-empty line of text' });

export const sourceConstructors: Record<string, Constructor> = {
  hostRepository: {
    description: 'A git repository on the caller’s machine, as a source. It is only read.',
    options: named(
      'HostRepositoryOptions',
      'The options of `hostRepository`.',
      shape({
        path: field(Path, 'The repository, or any directory in it.'),
        ref: optional(Line, 'A branch, tag or commit, looked up for each new session. Default: `HEAD`.'),
      }),
    ),
  },
};

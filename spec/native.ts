import Type from 'typebox';
import { field, named, optional, shape } from './schema.ts';
import { Path } from './values.ts';

const Paths = Type.Array(Path);

export const wallFields = {
  readable: optional(Paths, 'More files and directories that new sandboxes can read.'),
  writable: optional(Paths, 'More files and directories that new sandboxes can read and write.'),
  hidden: optional(Paths, 'Files and directories to keep from new sandboxes, inside those that they can reach.'),
};

export const extraCertificates = optional(
  Paths,
  'PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`.',
);

export const Walls = named(
  'Walls',
  'What a jail can reach beyond its own directories and the system’s, as real paths. Fixed when it is created.',
  shape({
    readable: field(Paths, 'From the option.'),
    writable: field(Paths, 'From the option.'),
    hidden: field(Paths, 'From the option.'),
    git: field(Paths, 'The git files and directories of the project that it wraps, which are read-only.'),
    toolchains: field(Paths, 'What the programs on its creator’s PATH need, which is read-only.'),
    links: field(Type.Record(Type.String(), Path), 'The real path of each that was named through a symbolic link.'),
    withheld: optional(Paths, 'Its creator’s project or working directory, if that lies in a system directory.'),
    code: optional(Paths, 'What its creator loads from the project that it wraps, which is read-only.'),
  }),
);

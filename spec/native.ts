import Type from 'typebox';
import { field, named, optional, shape } from './schema.ts';
import { Count, EnvName, Path } from './values.ts';

const Paths = Type.Array(Path);

export const passEnv = optional(
  Type.Array(EnvName),
  'Variables of the caller to pass on, beyond PATH, locale, TERM and TZ.',
);

/** Stored with `format: 2`, so that no earlier Sandbay takes the files above the layers for all of them. */
export const storedStorage = optional(Type.Literal('layered'), 'Its root and HOME lie above shared layers.');

/** The options of a jail, wherever it is. */
export const jailFields = {
  passEnv,
  readable: optional(
    Paths,
    'More files and directories that new sandboxes can read. Inside a writable directory, it makes them read-only.',
  ),
  writable: optional(Paths, 'More files and directories that new sandboxes can read and write.'),
  hidden: optional(
    Paths,
    'Files and directories to keep from new sandboxes, inside those that they can reach. A directory looks empty, and a file cannot be opened.',
  ),
  extraCertificates: optional(
    Paths,
    'PEM files of more authorities for sandboxes and their gateway to trust, beside `NODE_EXTRA_CA_CERTS` and `SSL_CERT_FILE`.',
  ),
  cgroup: optional(
    Path,
    'A cgroup v2 directory that is delegated to you, in which `limits` are enforced. Default: a scope of your systemd.',
  ),
  storage: optional(
    Type.Enum(['copied', 'layered']),
    'How new sandboxes hold their files. With `layered`, a copy shares its source’s large ignored directories and caches. Default: `copied`.',
  ),
  maxTemplateBytes: optional(
    Count,
    'The disk space for prepared templates. Past it, those that were used longest ago are removed. Default: 10 GiB.',
  ),
};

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

import Type from 'typebox';
import { approvalFields } from './approvals.ts';
import { jailFields } from './native.ts';
import { remoteFields } from './remote.ts';
import { type Constructor, callback, field, named, optional, shape } from './schema.ts';
import { Id, Name, Path } from './values.ts';

const EngineName = Type.Enum(['docker', 'podman']);

// With these in front, Podman would read an image from the caller's files.
const transports =
  '(?:tarball|dir|oci|(?:oci|docker)-archive|docker-daemon|containers-storage|sif|ostree|atomic):|docker://';

// A leading `-` would make an option of it.
export const ImageName = Type.String({
  pattern: `^(?!${transports})[A-Za-z0-9][\\w.:/@+-]{0,999}$`,
  expected: 'the name of an image, such as "node:24"',
});

const EngineAddress = named(
  'EngineAddress',
  'Which engine holds a container or an image, so that a later change of context does not lose it.',
  shape({
    name: field(EngineName, 'Its command.'),
    context: optional(Name, 'Docker’s context, or Podman’s connection.'),
    host: optional(Name, 'Or else the address that the command was led to.'),
  }),
);

/** What the records of containers and of their snapshots add. */
export const storedContainer = optional(
  shape({
    engine: EngineAddress,
    image: field(ImageName, 'The image that it starts from.'),
    copies: field(Type.Array(Id), 'The images that Sandbay committed on the way to that one.'),
    id: optional(Type.String({ pattern: '^[0-9a-f]{64}$', expected: 'a container’s id' }), 'The container, once made.'),
  }),
  'Where its files are, for `container`.',
);

export const containerConstructors: Record<string, Constructor> = {
  container: {
    description:
      'Sandboxes as containers of Docker or Podman, one each, with no mounts and a network that is denied by default.',
    options: named(
      'ContainerOptions',
      'The options of `container`.',
      shape({
        image: optional(
          ImageName,
          'What new sandboxes start from, such as `node:24`. It is pulled if the engine lacks it. Without it, the provider only finds sandboxes and snapshots that exist.',
        ),
        engine: optional(EngineName, 'The command that runs new containers. Default: whichever answers, Docker first.'),
        directory: optional(
          Path,
          'Where the records of sandboxes are kept, on this machine. Default: `sandbay/sandboxes` in the user’s state directory.',
        ),
        passEnv: optional(jailFields.passEnv, 'Variables of the caller to pass on, beyond TERM and TZ.'),
        extraCertificates: jailFields.extraCertificates,
        onPull: optional(
          callback('(pull: { image: string; progress: string }) => void'),
          'Gets each line of the engine’s progress while an image is pulled, without control codes.',
        ),
        reconnectGraceMs: remoteFields.reconnectGraceMs,
        ...approvalFields,
      }),
    ),
  },
};

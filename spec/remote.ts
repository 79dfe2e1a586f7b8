import Type from 'typebox';
import { approvalFields } from './approvals.ts';
import { jailFields } from './native.ts';
import { type Constructor, field, named, optional, shape } from './schema.ts';
import { Milliseconds, Path, Text } from './values.ts';

export const isolateFields = {
  isolate: optional(
    Type.Boolean(),
    'Puts each sandbox in a jail there, as `native` does here. The machine needs Linux, bubblewrap and Node 22.12 or later. The options of a jail need it, and their paths are that machine’s.',
  ),
  ...jailFields,
};

/** The options that every provider on another machine has. */
export const remoteFields = {
  directory: optional(
    Path,
    'Where sandboxes are kept on that machine. Default: `sandbay/sandboxes` in the account’s state directory.',
  ),
  root: optional(Path, 'An existing directory on that machine for new sandboxes to work in. It is never deleted.'),
  reconnectGraceMs: optional(Milliseconds, 'How long a dropped link may take to come back. Default: 60,000.'),
  loginShell: optional(Type.Boolean(), 'Whether commands start from the account’s login environment. Default: true.'),
  ...isolateFields,
  ...approvalFields,
};

export const remoteConstructors: Record<string, Constructor> = {
  launcher: {
    description: 'Sandboxes as directories on any machine that a command gives stdio into. It never owns the machine.',
    options: named(
      'LauncherOptions',
      'The options of `launcher`.',
      shape({
        argv: field(
          Type.Array(Text, { minItems: 1 }),
          'The command, such as `docker exec -i box`. Sandbay appends `sh -c` and a script.',
        ),
        scriptOnStdin: optional(
          Type.Boolean(),
          'Append only `sh`, and send the script on stdin: for a command that joins its arguments into one line.',
        ),
        ...remoteFields,
        loginShell: optional(
          Type.Boolean(),
          'Whether commands start from a login environment. Default: false, which keeps the PATH of a container’s image.',
        ),
      }),
    ),
  },
};

import Type from 'typebox';
import { gated } from './approvals.ts';
import { fileOperations, watch } from './operations/files.ts';
import { networkOperations } from './operations/network.ts';
import { openFile } from './operations/open-files.ts';
import { Ports, portOperations } from './operations/ports.ts';
import { attach, exec, processOperations, spawn } from './operations/processes.ts';
import { startTerminal, terminalOperations } from './operations/terminals.ts';
import { usage } from './resources.ts';
import { field, type Handle } from './schema.ts';
import { copyOperations } from './snapshots.ts';
import { Capabilities, Id } from './values.ts';

export const sandbox: Handle = {
  name: 'Sandbox',
  prefix: '',
  description: 'A place to run commands and keep files.',
  properties: {
    id: field(Id, 'What `resume` finds it by.'),
    provider: field(Type.String(), 'The name of its provider.'),
    root: field(Type.String(), 'Its working directory, which relative paths resolve against.'),
    capabilities: field(Capabilities, 'What it can do.'),
    ports: Ports,
    missingEnv: field(Type.Array(Type.String()), 'Variables that it was given once and has no value for now.'),
    missingSecrets: field(
      Type.Array(Type.String()),
      'Hosts that it was given request transformations for and has none for now, as after a stop.',
    ),
  },
  dispose:
    'Destroys a sandbox that `create` or `fork` gave, and closes a handle that `resume` or `ensure` gave. A sandbox with unread changes in a checkout is stopped and kept instead, and a process warning gives its id.',
  operations: {
    exec: gated(exec),
    spawn: gated(spawn),
    attach,
    ...processOperations,
    startTerminal: gated(startTerminal),
    ...terminalOperations,
    ...fileOperations,
    openFile,
    watch,
    ...portOperations,
    ...networkOperations,
    ...copyOperations,
    usage,
    close: {
      description:
        'Lets go of the sandbox. This handle’s attached processes, terminals and endpoints end; all else goes on. It counts as kept on purpose.',
      kind: 'call',
      input: {},
    },
    stop: {
      description:
        'Ends every process, whoever started it, and keeps the files. It counts as kept on purpose, and can be repeated.',
      kind: 'call',
      input: {},
      errors: ['PermissionDenied'],
    },
    destroy: {
      description: 'Stops the sandbox and removes what Sandbay created for it. It can be repeated.',
      kind: 'call',
      input: {},
      errors: ['PermissionDenied'],
    },
  },
};

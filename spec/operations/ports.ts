import Type from 'typebox';
import { field, type Handle, handle, named, type Operations, optional, shape } from '../schema.ts';
import { Name, Port, PortOrAny } from '../values.ts';

const Endpoint = named(
  'Endpoint',
  'A loopback listener on the caller’s side that leads to a port of the sandbox.',
  shape({
    url: field(Type.String(), 'Its URL, with no path or query.'),
    port: field(Port, 'Its port on `127.0.0.1`.'),
  }),
);

export const Ports = field(
  Type.Array(PortOrAny),
  'The ports that `endpoint` may reach. `0` stands for any port that is bound.',
);

export const anyUser = optional(
  Type.Boolean(),
  'Whether every user of the listener’s machine may connect. Default: only its own user and root, where the system can tell.',
);

export const portOperations: Operations = {
  setPorts: {
    description: 'Replaces the exposed ports, and closes the endpoints of those left out.',
    kind: 'call',
    capability: 'ports',
    input: { ports: Ports },
  },
  endpoint: {
    description: 'Makes an exposed port reachable from the caller, for as long as this handle is open.',
    kind: 'resource',
    capability: 'ports',
    input: {
      port: field(Port, 'The port in the sandbox.'),
      protocol: optional(
        Type.Enum(['http', 'https', 'ws', 'wss', 'tcp']),
        'The URL’s scheme. Bytes pass unchanged whichever it is. Default: `http`.',
      ),
      localPort: optional(Port, 'The port to listen on, if that can be had. Default: a free one.'),
      anyUser,
    },
    output: Endpoint,
    errors: ['NotFound'],
  },
  reverseTunnel: {
    description: 'Makes a server on the caller’s side reachable on the sandbox’s loopback.',
    kind: 'resource',
    capability: 'reverseTunnels',
    input: {
      port: field(Port, 'The server’s port.'),
      host: optional(Name, 'The server’s host. Default: `127.0.0.1`.'),
      sandboxPort: optional(PortOrAny, 'The port to listen on in the sandbox. Default: a free one.'),
      anyUser,
    },
    output: handle('Tunnel'),
    errors: ['AlreadyExists', 'PermissionDenied'],
  },
};

export const tunnel: Handle = {
  name: 'Tunnel',
  prefix: 'Tunnel',
  description: 'A listener in the sandbox that leads to a server on the caller’s side.',
  properties: { port: field(Port, 'Its port on the sandbox’s `127.0.0.1`.') },
  dispose: 'Closes it.',
  operations: { close: { description: 'Stops listening and ends its connections.', kind: 'call', input: {} } },
};

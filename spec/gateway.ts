import Type from 'typebox';
import { Denial, NetworkPolicy, RequestTransformation } from './operations/network.ts';
import { field, named, optional, secret, shape } from './schema.ts';
import { Id, IdleTime, Path } from './values.ts';
import { WireError } from './wire.ts';

const Texts = Type.Array(Type.String());

const GatewayInlet = named(
  'GatewayInlet',
  'How a gateway reaches the host in a container.',
  shape({
    engine: field(Texts, 'The engine’s command.'),
    container: field(Type.String(), 'The container’s id.'),
    door: field(Texts, 'The program in it that leads to the host.'),
    env: field(secret(Type.Record(Type.String(), Type.String())), 'The variables of the engine’s command.'),
  }),
);

/** What a caller and a sandbox's gateway say to each other. */
export const gatewayMessages = [
  GatewayInlet,
  named(
    'GatewaySettings',
    'What a gateway is started with.',
    shape({
      directory: field(Path, 'Where the sandbox’s record is.'),
      nonce: field(Id, 'Tells the record from a later one.'),
      token: field(Id, 'Names the sandbox’s sockets.'),
      idleStopMs: optional(IdleTime, 'How long it stays for its secrets alone. Default: for ever.'),
    }),
  ),
  named(
    'GatewayRequest',
    'The one line that a caller sends on a connection. Each has the gateway read the stored policy again.',
    shape({
      action: field(Type.Enum(['refresh', 'lend', 'set', 'add', 'list', 'watch']), 'What else to do.'),
      proxies: field(secret(Type.Record(Type.String(), Type.String())), 'The caller’s proxy variables.'),
      certificates: field(Texts, 'The caller’s extra authorities, in PEM.'),
      inlet: optional(GatewayInlet, 'For a container: the answer comes once the way in is open.'),
      policy: optional(NetworkPolicy, 'With `lend`: in force until the connection ends.'),
      transformations: optional(Type.Array(RequestTransformation), 'With `set` and `add`.'),
    }),
  ),
  named(
    'GatewayReply',
    'The first line of the answer. After that of `watch`, each further one brings a denial.',
    shape({
      error: Type.Optional(WireError),
      missingSecrets: Type.Optional(Texts),
      denials: Type.Optional(Type.Array(Denial)),
    }),
  ),
];

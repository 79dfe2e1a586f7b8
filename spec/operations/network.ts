import Type from 'typebox';
import { field, named, type Operations, optional, secret, shape, streamOf } from '../schema.ts';
import { Name, Port } from '../values.ts';

export const NetworkPolicy = named(
  'NetworkPolicy',
  'Where a sandbox may connect to.',
  shape({
    mode: field(Type.Enum(['allow-all', 'deny-all', 'custom']), 'Everywhere, nowhere, or what the lists allow.'),
    allowedHosts: optional(
      Type.Array(Name),
      'With `custom`: host names, which may start with `*.` and end in `:port`, and groups such as `@npm`.',
    ),
    allowedCIDRs: optional(
      Type.Array(Name),
      'Address ranges to allow. A name that leads into one must be allowed too.',
    ),
    allowedServers: optional(
      Type.Array(Name),
      'Single servers, as `host:port`, to allow whatever their address is, even a private one. An allowed name may lead to one that is written as an address.',
    ),
    deniedCIDRs: optional(Type.Array(Name), 'Address ranges to refuse, whatever allows them.'),
  }),
);

const Matcher = named(
  'Matcher',
  'A test of a piece of text.',
  shape(
    {
      exact: optional(Type.String(), 'It is this.'),
      startsWith: optional(Type.String(), 'It starts with this.'),
      regex: optional(Type.String(), 'It matches this regular expression.'),
    },
    ['exact', 'startsWith', 'regex'],
  ),
);

const PairMatcher = named(
  'PairMatcher',
  'A test that some header or query parameter must pass.',
  shape({ key: optional(Matcher, 'Its name.'), value: optional(Matcher, 'Its value.') }),
);

const RequestMatch = named(
  'RequestMatch',
  'Which requests a transformation applies to.',
  shape({
    host: field(Name, 'The host.'),
    port: optional(Port, 'The port. Default: any.'),
    path: optional(Matcher, 'The path.'),
    method: optional(Type.Array(Name), 'The methods.'),
    queryString: optional(Type.Array(PairMatcher), 'Query parameters.'),
    headers: optional(Type.Array(PairMatcher), 'Headers.'),
  }),
);

export const RequestTransformation = named(
  'RequestTransformation',
  'Headers to set on matching requests once they have left the sandbox.',
  shape({
    match: field(RequestMatch, 'The requests.'),
    transform: field(
      secret(shape({ headers: Type.Record(Type.String(), Type.String()) })),
      'The headers to set. A swap of `Basic <placeholder>` for `Basic <secret>` applies inside the base64 too.',
    ),
    allowPlainHttp: optional(
      Type.Boolean(),
      'Set them over plain HTTP too, where the network can read them. Default: only over TLS or to loopback.',
    ),
  }),
);

export const denialFields = {
  host: field(Type.String(), 'The name or address that was asked for. The sandbox chose it, so treat it as untrusted.'),
  port: field(Type.Integer(), 'The port.'),
  address: optional(Type.String(), 'The address that was refused, if it came to one.'),
  rule: field(Type.String(), 'The rule that refused them.'),
  kind: field(
    Type.Enum(['host', 'address', 'denied']),
    '`host`: nothing allows the host on this port. `address`: its address needs an entry in `allowedCIDRs` or `allowedServers`. `denied`: `deniedCIDRs` holds its address.',
  ),
  count: field(Type.Integer(), 'How many there have been for this host, port and rule.'),
  lastAt: field(Type.String(), 'When the last one was, in ISO 8601.'),
};

export const Denial = named('Denial', 'Connections that the network policy refused.', shape(denialFields));

const transformations = field(Type.Array(RequestTransformation), 'The rules.');

export const networkOperations: Operations = {
  setNetworkPolicy: {
    description:
      'Restricts outbound connections, and closes those that it forbids. It outlasts a stop. Without the `networkPolicy` capability only the one in force is accepted, which is `allow-all` on Sandbay’s other providers.',
    kind: 'call',
    input: { policy: field(NetworkPolicy, 'The new policy.') },
  },
  listDenials: {
    description: 'Lists recent denials, oldest first, also those from while no caller was attached.',
    kind: 'call',
    capability: 'networkPolicy',
    input: {},
    output: Type.Array(Denial),
  },
  watchDenials: {
    description: 'Reports each denial, from when it returns until the stream is cancelled.',
    kind: 'stream',
    capability: 'networkPolicy',
    input: {},
    output: streamOf(Denial),
  },
  setRequestTransformations: {
    description: 'Replaces all request transformations.',
    kind: 'call',
    capability: 'brokering',
    input: { transformations },
  },
  addRequestTransformations: {
    description:
      'Adds request transformations. One with the same `match` as an earlier one replaces it, or, if it sets no header, removes it.',
    kind: 'call',
    capability: 'brokering',
    input: { transformations },
  },
};

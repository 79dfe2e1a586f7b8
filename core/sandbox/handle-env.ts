import type { SpawnInput } from '../support/generated/types.ts';
import type { Connection } from '../support/seam/driver.ts';

type Variables = Readonly<Record<string, string>>;

/** Gives variables to the commands of one connection. The sandbox would keep those that a connection brings. */
export function withOwnEnv(connection: Connection, own: Variables): Connection {
  const { machine, capabilities, envNames, network, requireOnlyPolicy, closed } = connection;
  function add<Input extends Pick<SpawnInput, 'env' | 'inheritEnv' | 'unsetEnv'>>(input: Input): Input {
    if (input.inheritEnv === false) return input;
    const inherited = Object.entries(own).filter(([name]) => !input.unsetEnv?.includes(name));
    return { ...input, env: { ...Object.fromEntries(inherited), ...input.env } };
  }
  return {
    machine: {
      ...machine,
      run: (input) => machine.run(add(input)),
      start: (input) => machine.start(add(input)),
      openTerminal: (input) => machine.openTerminal(add(input)),
    },
    capabilities,
    envNames,
    ...(network && { network }),
    ...(requireOnlyPolicy && { requireOnlyPolicy }),
    closed,
    close: (error) => connection.close(error),
  };
}

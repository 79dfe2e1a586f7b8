import { shellConnection } from '../../machine/shell/connection.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../support/errors/warn.ts';
import { customMachine } from '../../support/generated/checks.ts';
import type { CustomMachine, KnownCapabilities, ProviderDefinition } from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { remoteDriver } from '../link/driver.ts';
import { type Supplied, suppliedDriver } from './driver.ts';
import { firstContact } from './first-contact.ts';
import type { Reached } from './held.ts';
import { Spawner } from './spawning.ts';
import { theirs } from './theirs.ts';

const needs = {
  networkPolicy: ['setNetworkPolicy'],
  brokering: ['setRequestTransformations', 'addRequestTransformations'],
} as const;

function checkMachine({ name, capabilities }: ProviderDefinition, machine: CustomMachine): void {
  const problem = customMachine(machine);
  if (problem) throw invalidInput(`the machine of ${name}`, problem);
  for (const capability of ['networkPolicy', 'brokering'] as const) {
    const odd = needs[capability].find((call) => Boolean(machine[call]) !== Boolean(capabilities?.[capability]));
    if (odd === undefined) continue;
    const message = `The ${name} provider must have both \`capabilities.${capability}\` and the machine’s \`${odd}\`, or neither.`;
    throw new SandboxError('InvalidInput', message);
  }
}

interface Defined extends Supplied {
  readonly machine: CustomMachine;
}

const supplied = (machine: CustomMachine): Defined => ({
  machine,
  network: machine,
  start: machine.start && (async (signal) => machine.start?.({ signal })),
  stop: machine.stop && (async () => machine.stop?.()),
  destroy: () => machine.destroy(),
});

export function definedDriver(definition: ProviderDefinition, known: KnownCapabilities): Driver {
  const { name } = definition;

  async function reach({ machine }: Defined, signal?: AbortSignal): Promise<Driver | Reached> {
    checkMachine(definition, machine);
    const spawner = new Spawner(name, machine);
    const { root } = await firstContact(name, spawner.shell, machine.root, signal);
    return spawner.hasStdin
      ? remoteDriver({ name, dial: spawner.dial }, { root: machine.root, loginShell: false })
      : { root, open: (settings) => shellConnection(spawner.shell, settings) };
  }

  async function find(id: string, signal?: AbortSignal): Promise<Defined | undefined> {
    const machine = await definition.find?.({ id, signal });
    return machine ? supplied(machine) : undefined;
  }

  async function create(id: string, signal?: AbortSignal): Promise<Defined> {
    try {
      const machine = await theirs(`create ${name} sandbox "${id}"`, () => definition.create({ id, signal }));
      if (machine) return supplied(machine);
      throw new SandboxError('InvalidInput', `The \`create\` of the ${name} provider must give a machine.`);
    } catch (error) {
      // It gave no machine, so one with its id may be that of a caller who was faster.
      const doubt = `A ${name} machine has its id, and may be another caller’s. If not, destroy it.`;
      if (!SandboxError.isInstance(error) || error.code !== 'AlreadyExists')
        await cleanUp(
          `Sandbox ${id}`,
          async () => (await find(id)) && Promise.reject(new SandboxError('Failed', doubt)),
        );
      throw error;
    }
  }

  const list = definition.list?.bind(definition);
  return suppliedDriver({ name, known, create, find: definition.find && find, list }, reach);
}

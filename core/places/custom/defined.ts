import { shellConnection } from '../../machine/shell/connection.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../support/errors/warn.ts';
import { customMachine } from '../../support/generated/checks.ts';
import type { CustomMachine, KnownCapabilities, ProviderDefinition } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { firstContact } from './first-contact.ts';
import { HeldSandboxes } from './held.ts';
import type { Fleet, Inside, Signal, Unit } from './seam.ts';
import { Spawner } from './spawning.ts';
import { storedInside } from './stored.ts';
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

/** The machines of a definition. */
export function definedFleet(definition: ProviderDefinition, known: KnownCapabilities): Fleet {
  const { name } = definition;
  const held = new HeldSandboxes(name);

  function unitOf(id: string, machine: CustomMachine): Unit {
    const { start, stop } = machine;
    let opened: Inside | undefined;
    const open = async (signal: Signal): Promise<Inside> => {
      const spawner = new Spawner(name, machine);
      const { root } = await firstContact(name, spawner.shell, machine.root, signal);
      return spawner.hasStdin
        ? storedInside(name, id, spawner.dial, machine.root)
        : held.inside(id, root, (settings) => shellConnection(spawner.shell, settings));
    };
    return {
      network: machine,
      inside: async (signal) => {
        checkMachine(definition, machine);
        opened ??= await open(signal);
        return opened;
      },
      start: start && ((signal) => start.call(machine, { signal })),
      stop: stop && (() => stop.call(machine)),
      destroy: () => machine.destroy(),
    };
  }

  async function find(id: string, signal: Signal): Promise<Unit | undefined> {
    const machine = await definition.find?.({ id, signal });
    return machine ? unitOf(id, machine) : undefined;
  }

  /** A `create` that threw gave no machine, so one with its id may be that of a caller who was faster. */
  async function reportRemains(id: string): Promise<void> {
    if (await find(id, undefined))
      throw new SandboxError(
        'Failed',
        `A ${name} machine has its id, and may be another caller’s. If not, destroy it.`,
      );
  }

  return {
    name,
    known,
    find: definition.find && find,
    list: definition.list?.bind(definition),
    create: async (id, signal) => {
      try {
        const machine = await theirs(`create ${name} sandbox "${id}"`, () => definition.create({ id, signal }));
        if (machine) return unitOf(id, machine);
        throw new SandboxError('InvalidInput', `The \`create\` of the ${name} provider must give a machine.`);
      } catch (error) {
        if (!SandboxError.isInstance(error) || error.code !== 'AlreadyExists')
          await cleanUp(`Sandbox ${id}`, () => reportRemains(id));
        throw error;
      }
    },
  };
}

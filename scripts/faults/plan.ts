import { createHash } from 'node:crypto';

const copies = ['snapshot', 'fork', 'template'] as const;
/** They bring the agent's work and the user's together. `branch` is `apply --branch`. */
const exchanges = ['apply', 'branch', 'update', 'publish'] as const;
export const operations = [
  ...['create', 'resume', 'write', 'exec', 'configure', 'open', 'changes', 'stop', 'destroy'],
  ...copies,
  ...exchanges,
] as const;
export type Operation = (typeof operations)[number];
export type Exchange = (typeof exchanges)[number];

export const isExchange = (name: string | undefined): name is Exchange => exchanges.some((one) => one === name);

const allBut = (...left: Operation[]): Operation[] => operations.filter((operation) => !left.includes(operation));

/** The operations that each fault can reach. A write, for one, takes no descriptor of the caller's. */
const reach = {
  'kill caller': allBut(),
  'kill host': allBut(),
  'kill gateway': allBut('template'),
  'kill sshd': allBut(),
  'kill supervisor': allBut(),
  'kill link': allBut(),
  'kill container': allBut(),
  'full disk': allBut('stop', 'destroy'),
  'caller descriptors': allBut('write', 'exec', 'changes'),
  'host descriptors': ['write', 'exec', 'open', 'changes', ...exchanges],
  race: allBut(),
} satisfies Record<string, Operation[]>;
export type Fault = keyof typeof reach;

export const faults: readonly Fault[] = Object.keys(reach).filter((name): name is Fault => name in reach);

export const isShortage = (fault: Fault): boolean => !fault.startsWith('kill') && fault !== 'race';

export const places = ['local', 'native', 'ssh', 'ssh-jail', 'container', 'pod'] as const;
export type Place = (typeof places)[number];

const anywhere: Fault[] = ['kill caller', 'kill host', 'race'];
const onDisk: Fault[] = [...anywhere, ...anywhere, 'full disk', 'caller descriptors', 'host descriptors'];
const overSsh: Fault[] = ['kill sshd', 'kill supervisor', 'kill sshd', 'kill supervisor'];

/** A place's `share` of each hundred plans is small if it is slow. A fault that is named twice comes twice as often. */
const traits: Record<Place, { share: number; faults: Fault[]; lacks?: readonly Operation[] }> = {
  local: { share: 52, faults: onDisk, lacks: copies },
  native: { share: 25, faults: [...onDisk, 'kill gateway'] },
  ssh: { share: 12, faults: [...onDisk, ...overSsh], lacks: copies },
  'ssh-jail': { share: 7, faults: [...onDisk, ...overSsh, 'kill gateway'] },
  container: { share: 2, faults: [...anywhere, 'kill link', 'kill container'] },
  pod: { share: 2, faults: [...anywhere, 'kill link', 'kill container', 'kill supervisor'], lacks: copies },
};

const rivals: Record<Operation, Operation[]> = {
  create: ['create', 'destroy'],
  resume: ['resume', 'stop', 'destroy'],
  write: ['write', 'stop', 'destroy'],
  exec: ['stop', 'destroy'],
  configure: ['resume'],
  open: ['open', 'stop'],
  changes: ['changes', 'stop'],
  stop: ['resume', 'stop', 'destroy'],
  destroy: ['resume', 'destroy'],
  snapshot: ['snapshot', 'stop', 'destroy'],
  fork: ['fork', 'stop', 'destroy'],
  template: ['template'],
  apply: ['apply', 'stop'],
  branch: ['branch', 'stop'],
  update: ['update', 'stop'],
  publish: ['publish', 'stop'],
};

export interface Attack {
  readonly fault: Fault;
  /** From 0 to 1: how far into the operation the fault comes. */
  readonly moment: number;
  /** From 0 to 1: how much disk, or how many descriptors, it leaves. */
  readonly slack: number;
}

export interface Plan {
  readonly index: number;
  readonly place: Place;
  readonly operation: Operation;
  /** Absent in a rehearsal. */
  readonly first?: Attack | undefined;
  /** It comes during the recovery from the first. */
  readonly second?: Attack | undefined;
  /** What the second process of a race does. */
  readonly rival?: Operation | undefined;
  readonly gateway: boolean;
  readonly layered: boolean;
  /** Whether the files are in a checkout. */
  readonly checkout: boolean;
  /** Whether the sandbox is resumed afterwards, or destroyed as the fault left it. */
  readonly resumed: boolean;
}

/** A plan depends on nothing but its seed, its index and the places to choose from. */
export function planOf(seed: string, index: number, among: readonly Place[] = places): Plan {
  const draw = (name: string): number =>
    createHash('sha256').update(`${seed}/${index}/${name}`).digest().readUInt32BE() / 2 ** 32;
  function pick<T>(name: string, choices: readonly T[]): T {
    const choice = choices[Math.floor(draw(name) * choices.length)];
    if (choice === undefined) throw new Error(`There is no ${name} to choose.`);
    return choice;
  }
  function attack(name: string, choices: readonly Fault[]): Attack {
    const fault = pick(name, choices);
    // Late in an operation, a shortage mostly finds nothing left to refuse.
    const moment = draw(`${name} moment`) ** (isShortage(fault) ? 2 : 1);
    return { fault, moment, slack: draw(`${name} slack`) };
  }
  const tickets = among.flatMap((one) => Array<Place>(traits[one].share).fill(one));
  const place = pick('place', tickets);
  const { faults: possible, lacks } = traits[place];
  const first = attack('fault', possible);
  const reached: Operation[] = reach[first.fault].filter((one) => !lacks?.includes(one));
  const operation = pick('operation', reached);
  const isJail = place === 'native' || place === 'ssh-jail';
  const checkout =
    ['open', 'changes', ...exchanges].includes(operation) || (operation === 'write' && draw('checkout') < 0.5);
  const later = possible.filter((fault) => fault !== 'race' && fault !== 'kill gateway');
  return {
    index,
    place,
    operation,
    first,
    second: draw('twice') < 0.6 ? attack('second fault', later) : undefined,
    rival: first.fault === 'race' ? pick('rival', rivals[operation]) : undefined,
    gateway: isJail && (first.fault === 'kill gateway' || operation === 'configure'),
    layered: isJail && draw('layered') < 0.35,
    checkout,
    resumed: checkout || draw('resumed') < 0.6,
  };
}

export function describePlan({ index, first, second, rival, operation, place, layered }: Plan): string {
  const fault = `${first?.fault ?? 'no fault'}${rival ? ` with ${rival}` : ''}`;
  return `#${index} ${fault} during ${operation} on ${layered ? 'layered ' : ''}${place}${second ? `, then ${second.fault}` : ''}`;
}

import { createHash } from 'node:crypto';

export const operations = [
  ...['create', 'resume', 'write', 'exec', 'configure', 'open', 'changes', 'stop', 'destroy'],
  ...['snapshot', 'fork', 'template'],
] as const;
export type Operation = (typeof operations)[number];

const allBut = (...left: Operation[]): Operation[] => operations.filter((operation) => !left.includes(operation));

/** The operations that each fault can reach. A write, for one, takes no descriptor of the caller's. */
const reach = {
  'kill caller': allBut(),
  'kill host': allBut(),
  'kill gateway': allBut('template'),
  'kill sshd': allBut('snapshot', 'fork', 'template'),
  'full disk': allBut('stop', 'destroy'),
  'caller descriptors': allBut('write', 'exec', 'changes'),
  'host descriptors': ['write', 'exec', 'open', 'changes'],
  race: allBut(),
} satisfies Record<string, Operation[]>;
export type Fault = keyof typeof reach;

export const faults: readonly Fault[] = Object.keys(reach).filter((name): name is Fault => name in reach);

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
};

export interface Plan {
  readonly index: number;
  readonly provider: 'local' | 'native' | 'ssh';
  readonly operation: Operation;
  /** Absent in a rehearsal. */
  readonly fault?: Fault | undefined;
  /** What the second process of a race does. */
  readonly rival?: Operation | undefined;
  readonly gateway: boolean;
  readonly layered: boolean;
  /** Whether the files are in a checkout. */
  readonly checkout: boolean;
  /** Whether the sandbox is resumed afterwards, or destroyed as the fault left it. */
  readonly resumed: boolean;
  /** From 0 to 1: how far into the operation the fault comes. */
  readonly moment: number;
  /** From 0 to 1: how much disk, or how many descriptors, it leaves. */
  readonly slack: number;
}

/** A plan depends on nothing but its seed and index. Consecutive indexes take the faults in turn. */
export function planOf(seed: string, index: number): Plan {
  const draw = (name: string): number =>
    createHash('sha256').update(`${seed}/${index}/${name}`).digest().readUInt32BE() / 2 ** 32;
  function pick<T>(name: string, choices: readonly T[]): T {
    const choice = choices[Math.floor(draw(name) * choices.length)];
    if (choice === undefined) throw new Error(`There is no ${name} to choose.`);
    return choice;
  }
  const turns: Fault[] = [...faults, 'kill caller', 'kill host', 'race'];
  const fault = turns[index % turns.length] ?? 'race';
  const operation = pick('operation', reach[fault]);
  const copies = ['snapshot', 'fork', 'template'].includes(operation);
  const anywhere = draw('remote') < 0.1 ? 'ssh' : pick('provider', ['local', 'local', 'native'] as const);
  const provider = fault === 'kill sshd' ? 'ssh' : copies || fault === 'kill gateway' ? 'native' : anywhere;
  return {
    index,
    provider,
    operation,
    fault,
    rival: fault === 'race' ? pick('rival', rivals[operation]) : undefined,
    gateway: provider === 'native' && (fault === 'kill gateway' || operation === 'configure'),
    layered: provider === 'native' && draw('layered') < 0.5,
    checkout: operation === 'open' || operation === 'changes' || (operation === 'write' && draw('checkout') < 0.5),
    resumed: draw('resumed') < 0.6,
    // Late in an operation, a shortage mostly finds nothing left to refuse.
    moment: draw('moment') ** (fault.startsWith('kill') || fault === 'race' ? 1 : 2),
    slack: draw('slack'),
  };
}

export const describePlan = ({ index, fault, rival, operation, provider, layered }: Plan): string =>
  `#${index} ${fault ?? 'no fault'}${rival ? ` with ${rival}` : ''} during ${operation} on ${layered ? 'layered ' : ''}${provider}`;

import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { errnoOf } from '../../../support/errors/convert.ts';
import { heldMarks } from './mark-file.ts';

export interface ProcessEntry {
  readonly pid: number;
  readonly name: string;
  readonly parent: number;
  /** Its session on Linux. Elsewhere its process group, since `ps` shows no session id. */
  readonly session: number;
  /** On the scale of `clock`. With the pid, it names a process for good. */
  readonly startedAt: number;
  readonly zombie: boolean;
  /** The value of a variable in the environment that it started with. On macOS, only a mark is sure to show. */
  variable(name: string): string | undefined;
  /** The paths of its standard output and error, where the system tells. */
  outputs(): string[];
}

export const lacksDescriptors = (error: unknown): boolean => ['EMFILE', 'ENFILE'].includes(errnoOf(error) ?? '');

// A process can end between two reads, and another user's cannot be read.
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch (error) {
    // With no descriptor to read it by, a live process would pass for gone.
    if (lacksDescriptors(error)) throw error;
    return '';
  }
}

function variableIn(environment: string, separator: string, name: string): string | undefined {
  const [, rest] = `${separator}${environment}`.split(`${separator}${name}=`);
  return rest?.split(separator, 1)[0];
}

/** Those after the name in brackets, which can hold spaces and brackets itself. */
const fieldsOf = (stat: string): string[] => stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);

function procEntry(pid: string): ProcessEntry[] {
  const read = (file: string): string => orEmpty(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
  const stat = read('stat');
  if (stat === '') return [];
  const fields = fieldsOf(stat);
  // Every kill under way asks the same of each process.
  let environment: string | undefined;
  let outputs: string[] | undefined;
  const variables = new Map<string, string | undefined>();
  return [
    {
      pid: Number(pid),
      name: stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
      parent: Number(fields[1]),
      session: Number(fields[3]),
      startedAt: Number(fields[19]),
      // A main thread that has ended shows as a zombie while other threads run.
      zombie: (fields[0] === 'Z' || fields[0] === 'X') && Number(fields[17]) <= 1,
      variable: (name) => {
        environment ??= read('environ');
        if (!variables.has(name)) variables.set(name, variableIn(environment, '\0', name));
        return variables.get(name);
      },
      outputs: () => {
        outputs ??= [1, 2].map((fd) => orEmpty(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
        return outputs;
      },
    },
  ];
}

const kernelThreadFlag = 0x20_0000;

/** They are most of a machine's processes, and their parent lists them. In a container, process 2 is an ordinary one. */
function kernelThreads(): Set<string> {
  const read = (file: string): string => orEmpty(() => readFileSync(`/proc/2/${file}`, 'utf8'));
  const isTheirParent = (Number(fieldsOf(read('stat'))[6]) & kernelThreadFlag) !== 0;
  return new Set(isTheirParent ? read('task/2/children').split(' ') : []);
}

export async function readProcTable(): Promise<ProcessEntry[]> {
  // In this order, a number that changes hands meanwhile hides no process that was there at the start and still is.
  const names = readdirSync('/proc');
  const kernels = kernelThreads();
  return names.flatMap((name) => (/^\d+$/.test(name) && !kernels.has(name) ? procEntry(name) : []));
}

/** BSD-style flags, which procps takes too. */
async function askPs(flags: string, columns: string): Promise<string> {
  const options = { env: { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)('ps', [flags, '-o', columns], options)).stdout;
}

export async function readPsTable(): Promise<ProcessEntry[]> {
  // In this order, a number that changes hands meanwhile lends no stranger a mark.
  const plain = await askPs('axww', 'pid=,ppid=,pgid=,stat=,lstart=,command=');
  // `e` appends the environment to the command, where the system shows it.
  const [full, held] = await Promise.all([askPs('axeww', 'pid=,command='), heldMarks()]);
  const longer = new Map([...full.matchAll(/^ *(\d+) +(.*)$/gm)].map(([, pid, line]) => [pid, line]));
  return [...plain.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm)].map(
    ([, pid, parent, group, state = '', started, command = '']) => {
      // A mark among the arguments proves nothing.
      const line = longer.get(pid) ?? '';
      const shown = line.startsWith(`${command} `) ? line.slice(command.length + 1) : '';
      const environment = [...(held.get(Number(pid)) ?? []), shown].join(' ');
      return {
        pid: Number(pid),
        name: command.split(' ', 1).join(),
        parent: Number(parent),
        session: Number(group),
        startedAt: Date.parse(`${started} UTC`),
        zombie: state.startsWith('Z'),
        variable: (name) => variableIn(environment, ' ', name),
        outputs: () => [],
      };
    },
  );
}

const linux = process.platform === 'linux';

export async function isStopped(pid: number): Promise<boolean> {
  if (linux) return /\) T [^)]*$/.test(orEmpty(() => readFileSync(`/proc/${pid}/stat`, 'utf8')));
  const asked = promisify(execFile)('ps', ['-o', 'stat=', '-p', `${pid}`], { env: { PATH: '/bin:/usr/bin' } });
  return asked.then(
    ({ stdout }) => stdout.trim().startsWith('T'),
    () => false,
  );
}

/** The present, on the scale of `startedAt`: hundredths of a second since boot on Linux. */
export const clock = (): number => (linux ? Math.round(uptime() * 100) : Date.now());

let ownStart: number | undefined;

/** Whether it started before this process, as far as that is known. Asking costs no read of its files. */
export function isOlder({ startedAt }: ProcessEntry): boolean {
  ownStart ??= linux ? procEntry('self')[0]?.startedAt : 0;
  return startedAt < (ownStart ?? 0);
}

let nextTable: Promise<ProcessEntry[]> | undefined;

/** A table read after this call. Those who ask in the same turn share one. */
export function processTable(): Promise<ProcessEntry[]> {
  nextTable ??= nextTurn().then(() => {
    nextTable = undefined;
    return linux ? readProcTable() : readPsTable();
  });
  return nextTable;
}

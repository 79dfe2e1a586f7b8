import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Figures, Row, Target } from './benchmark.ts';

async function run(scratch: string, file: string, args: readonly string[], PATH = process.env.PATH): Promise<string> {
  const env = { PATH, HOME: scratch, TMPDIR: scratch };
  return (await promisify(execFile)(file, args, { env })).stdout;
}

/**
 * Runs Node with nothing of this environment but PATH. Variables such as NODE_EXTRA_CA_CERTS slow its start,
 * which would flatter every ratio to it.
 */
export const node = (scratch: string, ...args: string[]): Promise<string> => run(scratch, process.execPath, args);

/** Runs any program in the same way, with the programs of `bin` first on PATH. */
export const runWithPrograms = (bin: string, scratch: string, file: string, ...args: string[]): Promise<string> =>
  run(scratch, file, args, `${bin}:${process.env.PATH}`);

/** The one address of `nodeInOwnNetwork` that a jail does not take for its own. */
export const ownAddress = '10.77.0.1';

export const nodeInOwnNetwork = (scratch: string, ...args: string[]): Promise<string> =>
  run(scratch, 'sh', [join(import.meta.dirname, 'own-network.sh'), ownAddress, process.execPath, ...args]);

/** Programs are JavaScript, so that they import the built package by name and no loader's time or memory counts. */
export const program = (name: string): string => join(import.meta.dirname, 'programs', `${name}.js`);

export type MakeRow = (key: string, name: string, floorName: string, target?: Target) => Row;

/** For a program that prints several times, each under a key. */
export function rowsFrom(printed: string): MakeRow {
  const all: Record<string, Figures> = JSON.parse(printed);
  return (key, name, floorName, target) => {
    const figures = all[key];
    if (figures === undefined) throw new Error(`The program did not measure ${key}.`);
    return { name, floorName, target, unit: 'ms', ...figures };
  };
}

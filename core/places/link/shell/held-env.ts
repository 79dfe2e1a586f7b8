import { newToken } from '../../../machine/shell/channel/records.ts';
import { quote } from '../../../machine/shell/quote.ts';
import sweep from '../../../machine/shell/sweep.sh.ts';
import { sweepArguments } from '../../../machine/shell/sweep.ts';
import type { Line } from '../line.ts';
import { runRepeatable } from '../scripts.ts';
import environments from './scripts/environments.sh.ts';
import hold from './scripts/hold.sh.ts';
import read from './scripts/read-held.sh.ts';

type Variables = Readonly<Record<string, string>>;

/** Linux takes no variable over 128 KiB. */
const piecePattern = /.{1,65536}/g;

/** What each holder has, by its name. Names sort from old to new. */
async function holders(line: Line, marker: string, signal?: AbortSignal): Promise<Map<string, string[]>> {
  const output = await runRepeatable(line, { action: 'read the variables', script: read, args: [marker], signal });
  const pieces = new Map<string, string[]>();
  for (const row of output.split('\n').sort()) {
    const [, name, index, piece] = /^(\d{9}_\w{32})_(\d{1,3})=(.*)$/.exec(row) ?? [];
    if (name !== undefined) pieces.set(name, Object.assign(pieces.get(name) ?? [], { [Number(index)]: piece }));
  }
  return pieces;
}

/** Whether any process bears the mark, apart from those that hold the variables. */
export async function hasMoreThanHolders(line: Line, marker: string): Promise<boolean> {
  const script = `${environments}environments | sed -n "s/^$1=//p"`;
  const marks = await runRepeatable(line, { action: 'list the processes', script, args: [marker] });
  return marks.split('\n').some((mark) => mark !== '' && !/^\d{9}_\w{32}$/.test(mark));
}

const encode = (env: Variables): string => Buffer.from(Object.entries(env).flat().join('\0')).toString('base64url');

function decode(pieces: string[]): [string, string][] {
  const words = Buffer.from(pieces.join(''), 'base64url').toString().split('\0');
  return words.flatMap((name, index) => (index % 2 === 0 && name ? [[name, words[index + 1] ?? '']] : []));
}

/**
 * With no host, a sandbox's variables are kept in the environment of a sleeping process: in memory, for the
 * account alone, and until a stop ends it. This adds `given` to them, and gives them all.
 */
export async function holdEnv(line: Line, marker: string, given: Variables, signal?: AbortSignal): Promise<Variables> {
  const earlier = await holders(line, marker, signal);
  const held = Object.fromEntries([...earlier.values()].flatMap(decode));
  const env = { ...held, ...given };
  if (Object.entries(given).every(([name, value]) => held[name] === value)) return env;

  const age = Number.parseInt([...earlier.keys()].at(-1) ?? '0', 10) + 1;
  const name = `${String(age).padStart(9, '0')}_${newToken()}`;
  const pieces = (encode(env).match(piecePattern) ?? []).map(
    (piece, index) => `${marker}_HELD_${name}_${index}=${piece}`,
  );
  const [action, mark] = ['keep the variables', `${marker}=${name}`];
  await runRepeatable(line, { action, script: hold, args: [mark], stdin: `export ${quote(mark, ...pieces)}`, signal });
  for (const old of earlier.keys())
    await runRepeatable(line, { action, script: sweep, args: sweepArguments(marker, old) });
  return env;
}

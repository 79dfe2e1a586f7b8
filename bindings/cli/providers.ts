import { resolve } from 'node:path';
import {
  type Check,
  coder,
  coderCheck,
  commandLine,
  copiesCheck,
  entriesOf,
  isolationCheck,
  local,
  native,
  type Plan,
  type Provider,
  SandboxError,
  ssh,
  sshCheck,
  storeCheck,
  thisMachine,
  type WallOptions,
} from '../../core/command-kit.ts';
import { parseSshAddress, sshForm } from './address.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';
import { needsJail } from './plan.ts';

interface Place {
  readonly provider: Provider;
  /** What `doctor` runs for it. */
  readonly checks: readonly Check[];
}

interface Choice {
  /** How to write it. */
  readonly form: string;
  readonly pattern: RegExp;
  readonly make: (on: string, directory: string | undefined, walls: WallOptions) => Place;
}

const withoutJail = 'To run with no isolation, add --on local.';

/** Nothing falls back: where there is no jail, the error tells how to ask for none. */
function jailedPlace(provider: Provider): Place {
  const isolation = isolationCheck(withoutJail);
  const explain = async (error: SandboxError): Promise<SandboxError> =>
    error.code === 'Unavailable' && (await isolation())[0]?.status === 'missing'
      ? new SandboxError(error.code, `${error.message}\n${withoutJail}`)
      : error;
  return {
    provider: { ...provider, create: (input) => provider.create(input).mapErr(explain) },
    checks: [isolation, copiesCheck, storeCheck('caller', provider)],
  };
}

const choices: readonly Choice[] = [
  { form: 'native', pattern: /^native$/i, make: (_, directory, walls) => jailedPlace(native({ directory, ...walls })) },
  {
    form: 'local',
    pattern: /^local$/i,
    make: (_, directory) => {
      const provider = local({ directory });
      return { provider, checks: [storeCheck('caller', provider)] };
    },
  },
  {
    form: sshForm,
    pattern: /^ssh:\/\//i,
    make: (on, directory) => {
      const options = { ...parseSshAddress(on), directory };
      const provider = ssh(options);
      return { provider, checks: [sshCheck(provider, options)] };
    },
  },
  {
    form: 'coder://workspace',
    pattern: /^coder:\/\/[^/]/i,
    make: (on, directory) => {
      const workspace = on.slice('coder://'.length).replace(/\/$/, '');
      const provider = coder({ workspace, directory });
      return { provider, checks: [coderCheck(provider, workspace)] };
    },
  },
];

export function choosePlace(args: Arguments, plan?: Plan): Place {
  const [on, directory, walls] = [args.value('on'), args.value('directory'), plan?.walls ?? {}];
  if (on === undefined) return jailedPlace(thisMachine(directory, walls));
  const choice = choices.find(({ pattern }) => pattern.test(on));
  const [wall] = entriesOf(plan?.entries ?? [], 'readable', 'writable');
  if (choice && wall && choice.form !== 'native') throw needsJail(wall);
  if (choice) return choice.make(on, directory, walls);
  throw usageError(`--on must be ${choices.map(({ form }) => form).join(' or ')}, but got "${on}".`);
}

/** The flags that reach the same sandboxes as this run. */
export const placeFlags = (args: Arguments): string[] =>
  (['on', 'directory'] as const).flatMap((name) => args.all(name).flatMap((text) => [`--${name}`, text]));

/** The same for two runs that reach the same sandboxes. Without `--on`, a run finds both kinds on this machine. */
export function placeNames(args: Arguments): string[] {
  const [on = 'native', directory = ''] = [args.value('on'), args.value('directory')];
  return /^(native|local)$/i.test(on) ? [directory && resolve(directory)] : [on, directory];
}

/** A line to paste, which reaches the same sandboxes as this run. */
export function suggest(args: Arguments, ...words: string[]): string {
  return `\`${commandLine(['sandbay', ...words, ...placeFlags(args)])}\``;
}

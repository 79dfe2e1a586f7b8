import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { SpawnInput } from '../../../support/generated/types.ts';
import { marksIn } from '../../host/processes/mark-file.ts';
import { scriptArguments } from '../../script-arguments.ts';
import { printRecord } from '../channel/records.ts';
import mark from '../mark.sh.ts';
import { flag, quote, withVariables } from '../quote.ts';
import findProgram from './find-program.sh.ts';
import keeper from './keeper.sh.ts';
import relaying from './wrapper.sh.ts';

// The variables of these scripts start with `sandbay_`, so that none overwrites one that a command inherits.

export interface Plan {
  readonly id: string;
  readonly marker: string;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** Whether `env` holds any of the user's variables, which no command line may show. */
  readonly hasSecrets: boolean;
  readonly input: SpawnInput;
  /** Its input: none, the script's own, the file `in` of the scratch directory, or the files announced there. */
  readonly stdin: 'none' | 'direct' | 'file' | 'parts';
  /** Its caller waits for all of its output, and needs to be told where that ends. */
  readonly collected: boolean;
}

/** Turns a shell into the command. It holds the values of variables. `$1` is bash or sh. */
export function launcher({ id, marker, cwd, env, input, stdin }: Plan): string {
  const unset = input.unsetEnv ?? [];
  const odd = [...Object.keys(env), ...unset].find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (odd !== undefined) {
    const message = `This sandbox sets variables through sh, which cannot name "${odd}". Use letters, digits and _.`;
    throw new SandboxError('Unsupported', message);
  }
  if (input.argv?.[0] === '') throw new SandboxError('InvalidInput', '`argv.0` must be a program, but got "".');
  const { before, after } = scriptArguments(input.command ?? '');
  const script = after.length > 0 ? `${quote(...before)} "$1" ${quote(...after)}` : quote(...before);
  const begin = printRecord(id, 'begin $$');
  const marked = { ...env, [marker]: id };
  return [
    `${mark}sandbay_mark ${quote(marksIn(marked))}`,
    `cd -P ${quote(cwd)} 2>/dev/null || { LC_ALL=C ls -d ${quote(`${cwd}/.`)} >/dev/null; exit 2; }`,
    input.argv
      ? `set -- ${quote(...input.argv)}`
      : `case $1 in *bash) set -- "$1" --norc ;; *) set -- "$1" ;; esac; set -- "$@" ${script}`,
    `unset ${quote('OLDPWD', 'PWD', `${marker}_KEEPER`, ...unset)}`,
    `export ${quote(...Object.entries(marked).map(([name, value]) => `${name}=${value}`))}`,
    findProgram,
    `${begin}; ${begin} >&2`,
    `exec "$@"${stdin === 'none' ? ' </dev/null' : ''}`,
  ].join('\n');
}

/** How a launcher reaches its shell without being in a command line. */
export const loaders = {
  // `read` takes one line and no more, which leaves the rest to the command.
  stdin: `sandbay_lf='\n'; IFS= read -r sandbay_line && eval "eval $sandbay_line"`,
  file: 'eval "$(cat "$2/launch"; rm -f "$2/launch")"',
};

export const asOneLine = (script: string): string => `${quote(script).replaceAll('\n', `'"$sandbay_lf"'`)}\n`;

export function wrapper(plan: Plan, loader: string, scratch: string, buffered: boolean): string {
  const shared = { sandbay_id: plan.id, sandbay_stdin: plan.stdin };
  const own = {
    sandbay_marker: plan.marker,
    sandbay_in: scratch,
    sandbay_bare: flag(plan.input.inheritEnv === false),
    sandbay_buffered: flag(buffered),
    sandbay_keeper: withVariables({ ...shared, sandbay_collected: flag(plan.collected) }, keeper),
    sandbay_loader: loader,
  };
  return withVariables({ ...shared, ...own }, relaying);
}

import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { SpawnInput } from '../../../support/generated/types.ts';
import { printRecord } from '../channel/records.ts';
import { quote } from '../quote.ts';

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

const findProgram = `case $1 in
  */*) [ -e "$1" ] || { echo 'there is no such program' >&2; exit 1; }
    [ -f "$1" ] && [ -x "$1" ] || { echo 'it is not executable' >&2; exit 1; } ;;
  *) command -v -- "$1" >/dev/null || { echo 'there is no such program' >&2; exit 1; } ;;
esac`;

/** Turns a shell into the command. It holds the values of variables. `$1` is bash or sh. */
export function launcher({ id, marker, cwd, env, input, stdin }: Plan): string {
  const unset = input.unsetEnv ?? [];
  const odd = [...Object.keys(env), ...unset].find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (odd !== undefined) {
    const message = `This sandbox sets variables through sh, which cannot name "${odd}". Use letters, digits and _.`;
    throw new SandboxError('Unsupported', message);
  }
  if (input.argv?.[0] === '') throw new SandboxError('InvalidInput', '`argv.0` must be a program, but got "".');
  const script = quote('-c', '--', input.command ?? '');
  const begin = printRecord(id, 'begin $$');
  return [
    `cd -P ${quote(cwd)} 2>/dev/null || { LC_ALL=C ls -d ${quote(`${cwd}/.`)} >/dev/null; exit 2; }`,
    input.argv
      ? `set -- ${quote(...input.argv)}`
      : `case $1 in *bash) set -- "$1" --norc ${script} ;; *) set -- "$1" ${script} ;; esac`,
    `unset ${quote('OLDPWD', 'PWD', `${marker}_KEEPER`, ...unset)}`,
    `export ${quote(...Object.entries({ ...env, [marker]: id }).map(([name, value]) => `${name}=${value}`))}`,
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

/** `$?` is the same for a signal and for `exit 137`, but a shell remarks on the first, here into a file. */
const keeper = ({ id, collected, stdin }: Plan): string => `
(exec "$@" 2>&4 4>&- 8<&- 9>&-)
sandbay_status=$?; read -r sandbay_remark <&8
${collected ? printRecord(id, 'exit') : ''}
${stdin === 'parts' ? 'echo end >&9' : ''}
${printRecord(id, `exit $sandbay_status \${sandbay_remark:+signaled}`)} >&4`;

// An unnamed pipe, on which `/dev/stdin` can be opened. BusyBox's `cat` would lock it while waiting on a socket.
const feeders = {
  none: '',
  direct: 'dd bs=65536 3>&- 4>&- 5<&- 6<&- |',
  file: 'cat "$sandbay_in/in" 3>&- 4>&- 5<&- 6<&- |',
  parts: `mkfifo "$sandbay_in/next"; exec 9<>"$sandbay_in/next"
(exec 3>&- 4>&- 5<&- 6<&-
while read -r part <&9 && [ "$part" != end ]; do cat "$sandbay_in/$part"; rm -f "$sandbay_in/$part"; done) |`,
};

/** With buffered output the caller cannot see the end, so the script gives its relays a second and ends them. */
const endRelays = `sandbay_round=0 sandbay_left="$sandbay_out $sandbay_err"
while set -- $sandbay_left; sandbay_left=; [ $# -gt 0 ]; do
  for sandbay_pid; do ! kill -0 "$sandbay_pid" || sandbay_left="$sandbay_left $sandbay_pid"; done
  [ -z "$sandbay_left" ] || { [ $((sandbay_round += 1)) -lt 50 ] || kill -s KILL $sandbay_left; sleep 0.02; }
done`;

/**
 * Output passes through relays. When a background job outlasts the command, those are ended, which frees the
 * channel, and readers that discard take their place, so that the job's next write neither blocks nor kills it.
 */
export function wrapper(plan: Plan, loader: string, scratch: string, buffered: boolean): string {
  const { id, marker, input } = plan;
  const relay = `env ${quote(`${marker}_RELAY=${id}`)} cat`;
  const start = `env ${input.inheritEnv === false ? '-i' : ''} ${quote(`${marker}_KEEPER=${id}`)}`;
  return `sandbay_in=${quote(scratch)} sandbay_sh=$(command -v sh) sandbay_setsid=$(command -v setsid)
sandbay_shell=$(command -v bash || command -v sh)
sandbay_pipes=$(LC_ALL=C mktemp -d) && LC_ALL=C mkfifo "$sandbay_pipes/out" "$sandbay_pipes/err" ||
  { ${printRecord(id, 'exit 3')} >&2; exit 1; }
${relay} <"$sandbay_pipes/out" & sandbay_out=$!
${relay} <"$sandbay_pipes/err" >&2 & sandbay_err=$!
exec 3>"$sandbay_pipes/out" 4>"$sandbay_pipes/err" 5<"$sandbay_pipes/out" 6<"$sandbay_pipes/err"
exec 7>"$sandbay_pipes/remark" 8<"$sandbay_pipes/remark" >/dev/null 2>&1
rm -rf "$sandbay_pipes"
${feeders[plan.stdin]} ${start} "$sandbay_sh" -c ${quote(keeper(plan))} sandbay \\
  \${sandbay_setsid:+"$sandbay_setsid"} "$sandbay_sh" -c ${quote(loader)} sandbay "$sandbay_shell" "$sandbay_in" \\
  >&3 2>&7 3>&- 5<&- 6<&- 7>&-
exec 3>&- 4>&- 7>&- 8<&- 9>&- </dev/null
[ -z "$sandbay_in" ] || rm -rf "$sandbay_in"
${buffered ? endRelays : ''}
wait "$sandbay_out" || { cat <&5 5<&- 6<&- & }
wait "$sandbay_err" || { cat <&6 5<&- 6<&- & }
exit 0`;
}

import { anySignal } from '../../async/signals.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import { newToken } from '../../shell/channel/records.ts';
import type { Line } from './line.ts';
import { runRepeatable } from './scripts.ts';

const oldestNode = 18;
const patienceMs = 60_000;

/** What the account's login finds on a machine. */
export interface Survey {
  readonly system: string;
  readonly env: Readonly<Record<string, string>>;
  /** Absent where there is none that can run the host. */
  readonly node: string | undefined;
  /** Also of one that is too old. */
  readonly nodeVersion: string | undefined;
  readonly git: string | undefined;
}

/** Lines of `<cue> <kind> <text>`, among whatever a login prints. Node says where it really is, behind any shim. */
const report = String.raw`
echo
awk 'BEGIN { for (name in ENVIRON) {
  entry = name "=" ENVIRON[name]; gsub(/%/, "%25", entry); gsub(/\n/, "%0A", entry)
  print ENVIRON["SANDBAY_CUE"], "env", entry
} }' </dev/null || exit
echo "$SANDBAY_CUE system $(uname -sm)"
[ -z "$SANDBAY_ASK_GIT" ] || echo "$SANDBAY_CUE git $(git --version 2>/dev/null)"
unset NODE_OPTIONS
for name in node nodejs; do
  "$name" -p 'process.env.SANDBAY_CUE + " node " + process.versions.node + " " + process.execPath' </dev/null && break
done 2>/dev/null
echo "$SANDBAY_CUE done yes"`;

// Every shell reads `$hop` alike. It is on stdin too, for csh and for a profile that ends in `exec another-shell`.
const script = `set +e; unset LC_ALL; [ -z "$sandbay_locale" ] || export "$sandbay_locale"
export SANDBAY_CUE="$1" SANDBAY_REPORT="$2" SANDBAY_ASK_GIT="$4"
hop="exec /bin/sh -c 'eval \\"\\$SANDBAY_REPORT\\"'"
case $3:\${SHELL-} in
  :*) (eval "$2") ;;
  *csh) printf '%s\\n' "$hop" | "$SHELL" -l ;;
  *) printf '%s\\n' "$hop" | "\${SHELL:-sh}" -l -c "$hop" ;;
esac
exit 0`;

/** Set by the survey itself, by the shells on its way, or by gawk. */
const incidental = /^(SANDBAY_(CUE|REPORT|ASK_GIT)|_|PWD|OLDPWD|SHLVL|AWKPATH|AWKLIBPATH)$/;

function parse(output: string, cue: string): Survey | undefined {
  const all = (kind: string): string[] =>
    output.split('\n').flatMap((row) => (row.startsWith(`${cue} ${kind} `) ? row.slice(`${cue} ${kind} `.length) : []));
  if (all('done').length === 0) return undefined;
  const variables = all('env').flatMap((row) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(row.replace(/%25|%0A/g, decodeURIComponent)) ?? [];
    return name === undefined || incidental.test(name) ? [] : [[name, value]];
  });
  const [, nodeVersion, path] = /^(\S+) (.+)$/.exec(all('node')[0] ?? '') ?? [];
  return {
    system: all('system')[0] ?? '',
    env: Object.fromEntries(variables),
    node: Number.parseInt(nodeVersion ?? '', 10) >= oldestNode ? path : undefined,
    nodeVersion,
    git: /\d\S*/.exec(all('git')[0] ?? '')?.[0],
  };
}

export interface SurveyOptions {
  readonly loginShell?: boolean | undefined;
  readonly askGit?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export const survey = (line: Line, { loginShell = true, askGit, signal }: SurveyOptions): Promise<Survey> =>
  // The time limit starts once there is a link, since dialling can include starting the machine.
  line.use(async () => {
    const cue = newToken();
    const timeout = AbortSignal.timeout(patienceMs);
    const action = 'read the environment of the account';
    const args = [cue, report, loginShell ? 'login' : '', askGit ? 'yes' : ''];
    const stopper = anySignal(signal, timeout);
    const output = await runRepeatable(line, { action, script, args, signal: stopper }).catch((error) =>
      timeout.aborted ? '' : Promise.reject(error),
    );
    const found = parse(output, cue);
    if (found) return found;
    const cause = loginShell
      ? 'its login shell exits early or hangs, or awk is missing. Mend its profile, or set `loginShell: false`'
      : 'the machine needs awk and the other POSIX tools';
    throw new SandboxError('Failed', `Cannot ${action}: ${cause}.`);
  }, signal);

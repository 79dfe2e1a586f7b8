import { accountVariables, type Rows, rowsOf } from '../../machine/shell/account.ts';
import { newToken } from '../../machine/shell/channel/records.ts';
import { quote } from '../../machine/shell/quote.ts';
import { anySignal } from '../../support/async/signals.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { warn } from '../../support/errors/warn.ts';
import type { Line } from './line.ts';
import { interactiveLogin, login, withoutLogin } from './login/scripts.ts';
import { type Variables, withToolchains } from './login/toolchain-variables.ts';
import { runRepeatable } from './scripts.ts';

const oldestNode = 18;
const action = 'read the environment of the account';
/** The machine keeps these limits, and the caller waits a little longer for one that does not. */
const patience = { loginSeconds: 30, interactiveSeconds: 10, extraSeconds: 20 };

/** What the account's login finds on a machine. */
export interface Survey {
  readonly system: string;
  readonly uid: string;
  readonly env: Variables;
  /** Absent where there is none that can run the host. */
  readonly node: string | undefined;
  /** Also of one that is too old. */
  readonly nodeVersion: string | undefined;
  readonly git: string | undefined;
}

export interface SurveyOptions {
  readonly loginShell?: boolean | undefined;
  readonly askGit?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Set by the survey itself, by the shells on its way, or by gawk. */
const incidental = /^(SANDBAY_(CUE|REPORT|ASK_GIT)|_|PWD|OLDPWD|SHLVL|AWKPATH|AWKLIBPATH)$/;

function variablesIn(rows: Rows): Variables {
  // A link with no HOME gets the sandbox's, and had the account's only for the login's sake.
  const homeless = rows('homeless').length > 0;
  const entries = rows('env').flatMap((row) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(row.replace(/%25|%0A/g, decodeURIComponent)) ?? [];
    return name === undefined || incidental.test(name) || (homeless && name === 'HOME') ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}

function programsIn(rows: Rows): Pick<Survey, 'node' | 'nodeVersion' | 'git'> {
  const [, nodeVersion, path] = /^(\S+) (.+)$/.exec(rows('node')[0] ?? '') ?? [];
  const node = Number.parseInt(nodeVersion ?? '', 10) >= oldestNode ? path : undefined;
  return { node, nodeVersion, git: /\d\S*/.exec(rows('git')[0] ?? '')?.[0] };
}

const assignments = (env: Variables): string =>
  Object.entries(env)
    .flatMap(([name, value]) => (/^[A-Za-z_]\w*$/.test(name) ? `command export ${quote(`${name}=${value}`)}\n` : []))
    .join('');

export function survey(line: Line, { loginShell = true, askGit, signal }: SurveyOptions): Promise<Survey> {
  /** Gives nothing if the script did not reach the end of its report. */
  async function look(script: string, seconds: number, stdin?: string): Promise<Rows | undefined> {
    const cue = newToken();
    const timeout = AbortSignal.timeout((seconds + patience.extraSeconds) * 1000);
    const tool = {
      action,
      script,
      args: [cue, askGit ? 'yes' : '', seconds],
      stdin,
      signal: anySignal(signal, timeout),
    };
    const output = await runRepeatable(line, tool).catch((error) => (timeout.aborted ? '' : Promise.reject(error)));
    const rows = rowsOf(output, cue);
    return rows('done').length > 0 ? rows : undefined;
  }

  async function lookDirectly(env: Variables = {}): Promise<Rows> {
    const rows = await look(withoutLogin, patience.loginSeconds, assignments(env));
    if (rows) return rows;
    throw new SandboxError('Failed', `Cannot ${action}: the machine hangs, or lacks awk and the other POSIX tools.`);
  }

  // The time limits start once there is a link, since dialling can include starting the machine.
  return line.use(async () => {
    const [plain, interactive] = loginShell
      ? await Promise.all([look(login, patience.loginSeconds), look(interactiveLogin, patience.interactiveSeconds)])
      : [];
    const rows = plain ?? (await lookDirectly());
    if (loginShell && !(plain && interactive)) {
      const which = plain ? 'interactive shell' : 'login shell';
      const message = `The account’s ${which} exits early or hangs, so commands go without the PATH and the variables that it sets. Mend its start-up files, or set \`loginShell: false\`.`;
      warn(message, 'SANDBAY_LOGIN');
    }
    const base = variablesIn(rows);
    const env = interactive ? withToolchains(base, variablesIn(interactive)) : base;
    const mayFindMore = env.PATH !== base.PATH && (askGit || programsIn(rows).node === undefined);
    return {
      ...programsIn(mayFindMore ? await lookDirectly(env) : rows),
      system: rows('system')[0] ?? '',
      uid: rows('uid')[0] ?? '',
      env: { ...env, ...accountVariables(rows, env) },
    };
  }, signal);
}

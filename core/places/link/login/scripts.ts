import { describeAccount } from '../../../machine/shell/account.ts';
import { quote } from '../../../machine/shell/quote.ts';
import { managers } from '../../../supervisor/toolchains/managers.ts';

// These print lines of `<cue> <kind> <text>`, among whatever a login prints.

const variables = String.raw`echo
awk 'BEGIN { for (name in ENVIRON) {
  entry = name "=" ENVIRON[name]; gsub(/%/, "%25", entry); gsub(/\n/, "%0A", entry)
  print ENVIRON["SANDBAY_CUE"], "env", entry
} }' </dev/null || exit`;

/** Node says where it really is, behind any shim. */
const programs = `[ -z "$SANDBAY_ASK_GIT" ] || echo "$SANDBAY_CUE git $(git --version 2>/dev/null)"
unset NODE_OPTIONS
for name in node nodejs; do
  "$name" -p 'process.env.SANDBAY_CUE + " node " + process.versions.node + " " + process.execPath' </dev/null && break
done 2>/dev/null`;

const done = 'echo "$SANDBAY_CUE done yes"';

/** Every shell reads this alike. */
const hop = `exec /bin/sh -c 'eval "$SANDBAY_REPORT"'`;

/** Where HOME will be the sandbox's own, these lead version managers to the account's toolchains. */
const leadToManagers = managers
  .map(({ variable, usual }) => `[ -n "$${variable}" ] || [ ! -d ~/${usual} ] || export ${variable}="$HOME/${usual}"`)
  .join('\n');

/** A link such as `docker exec` may set neither `SHELL` nor `HOME`. `$1` is the cue. */
const prelude = (report: string): string => `set +e; unset LC_ALL; [ -z "$sandbay_locale" ] || export "$sandbay_locale"
export SANDBAY_CUE="$1" SANDBAY_ASK_GIT="$2" SANDBAY_REPORT=${quote(`${report}\n${done}`)}
[ -n "$HOME" ] && [ -n "$SHELL" ] || entry=$(getent passwd "$(id -u)" 2>/dev/null || grep "^$(id -un):" /etc/passwd)
shell=\${SHELL:-\${entry##*:}}; [ -n "$SHELL" ] || case $shell in /*sh) ;; *) shell=sh ;; esac
if [ -z "$HOME" ]; then entry=\${entry%:*}; export HOME="\${entry##*:}"; echo "$1 homeless yes"
${leadToManagers}
fi`;

/**
 * Runs `login` for at most `$3` seconds, in a session of its own, which has no terminal to ask a question on.
 * No other process can lead the group `$$`. `sed` stops at the last line, though a job may hold the pipe open, and
 * also when a question is asked without end. BusyBox’s reads one line ahead.
 */
function watched(login: string, atEnd = ''): string {
  const watch = `sleep "$2" >/dev/null & timer=$!
{ ${login}
kill "$timer"; } &
wait "$timer" && late=yes
trap '' PIPE; echo; echo "$SANDBAY_CUE over"; echo
[ -z "$late" ] || kill -s KILL -- -$$ $!
${atEnd}`;
  return `setsid=$(command -v setsid) || set -m
$setsid sh -c ${quote(watch)} sandbay "$shell" "$3" 2>/dev/null | sed -e "/^$1 over/q" -e 20000q
exit 0`;
}

const survey = `${prelude(`${variables}\n${programs}`)}
echo "$1 system $(uname -sm)"
${describeAccount}`;

/** The link's own variables, with the assignments on stdin on top. */
export const withoutLogin = `${survey}
eval "$(cat)"; eval "$SANDBAY_REPORT"`;

// The hop is on stdin too, for csh and for a profile that ends in `exec another-shell`.
export const login = `${survey}
${watched(`hop=${quote(hop)}
case $1 in *csh) echo "unset savehist; $hop" | "$1" -l ;; *) echo "$hop" | "$1" -l -c "$hop" ;; esac`)}`;

/**
 * Defines `enter <shell> <stdin>`. Version managers such as mise wait for the first prompt, so its hooks are run.
 * Commands are arguments, which stay out of the history. csh takes no option beside `-l`, which makes it interactive.
 */
const enter = `hop=${quote(hop)}
enter() {
  case $1 in
    *csh) echo "unset savehist; $hop" | "$1" -l; return ;;
    *bash) hooks='for hook in "\${PROMPT_COMMAND[@]}"; do eval "$hook"; done;'
      grep -qs bashrc ~/.bash_profile ~/.bash_login ~/.profile || hooks="[ ! -r ~/.bashrc ] || . ~/.bashrc; $hooks" ;;
    *zsh) hooks='for hook in $precmd_functions; do $hook; done;' ;;
    *fish) hooks='emit fish_prompt;' ;;
    *) hooks= ;;
  esac
  echo "$2" | "$1" -l -i -c "$hooks $hop"
}`;

/** For a shell that the first one became. It reads a pipe, so it has skipped its own interactive files. */
const again = `${enter}
shell=$(readlink /proc/$PPID/exe || ps -o comm= -p $PPID)
enter "\${shell#-}" "$hop"`;

const thenAgain = `/bin/sh -c 'eval "$SANDBAY_AGAIN"'; exit`;

// Files start a multiplexer unless they run inside one, and these lead to none of the user's. The jobs are hung up on.
export const interactiveLogin = `${prelude(variables)}
export SANDBAY_AGAIN=${quote(again)} TERM="\${TERM:-xterm}" TMUX=/dev/null,0,0 STY=sandbay ZELLIJ=0
${watched(
  `${enter}
enter "$1" ${quote(thenAgain)}`,
  'kill -s HUP -- -$$',
)}`;

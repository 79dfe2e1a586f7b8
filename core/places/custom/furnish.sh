# Describes the account under the cue `$1`. With a token `$2`, it also makes a TMPDIR of the sandbox's own.
. ../../machine/shell/account.sh
printf '%s %s %s\n' "$1" USER "$USER" "$1" LOGNAME "$LOGNAME" "$1" LANG "$LANG" "$1" TMPDIR "$TMPDIR"
[ -n "$2" ] || exit
. ../../machine/shell/runtime.sh
enter_runtime && mkdir -p "$runtime/tmp-$2" && echo "$1 own $runtime/tmp-$2"

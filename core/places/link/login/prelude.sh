# A link such as `docker exec` may set neither `SHELL` nor `HOME`. `$1` is the cue.
# `$sandbay_managers` has a word `VARIABLE=folder` for each version manager.
: "${sandbay_locale?}${sandbay_report?}${sandbay_managers?}"
set +e; unset LC_ALL; [ -z "$sandbay_locale" ] || export "${sandbay_locale?}"
export SANDBAY_CUE="$1" SANDBAY_ASK_GIT="$2" SANDBAY_REPORT="$sandbay_report"
[ -n "$HOME" ] && [ -n "$SHELL" ] || entry=$(getent passwd "$(id -u)" 2>/dev/null || grep "^$(id -un):" /etc/passwd)
shell=${SHELL:-${entry##*:}}; [ -n "$SHELL" ] || case $shell in /*sh) ;; *) shell='sh' ;; esac
if [ -z "$HOME" ]; then
  entry=${entry%:*}; export HOME="${entry##*:}"; echo "$1 homeless yes"
  # HOME will be the sandbox's own, so these lead version managers to the account's toolchains.
  for entry in $sandbay_managers; do
    eval "[ -n \"\$${entry%=*}\" ]" || [ ! -d "$HOME/${entry#*=}" ] || export "${entry%=*}=$HOME/${entry#*=}"
  done
fi

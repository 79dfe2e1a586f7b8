# Prints which tools are missing, a colon, and the real path of `$1`.
cd -P "$1" || exit
for tool in mkfifo mktemp; do command -v "$tool" >/dev/null || printf '%s ' "$tool"; done
printf ':%s' "$PWD"

# Prints Sandbay's variables in the account's processes, one a line. On Linux it prints the others too.
. ../../../../machine/shell/marks.sh
environments() {
  if [ -r /proc/self/environ ]; then printf '%s\n' /proc/[0-9]*/environ | xargs cat 2>/dev/null | tr '\000' '\n'
  else marks | sed 's/^[0-9]* //'
  fi
}

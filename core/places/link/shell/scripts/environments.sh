# Prints the variables of the account's processes, one a line.
environments() {
  if [ -r /proc/self/environ ]; then printf '%s\n' /proc/[0-9]*/environ | xargs cat 2>/dev/null | tr '\000' '\n'
  else ps axeww -o command= | tr ' ' '\n'
  fi
}

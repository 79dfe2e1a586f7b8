# macOS hides the variables of its own programs. So with no /proc, a mark is also the name of a file that a process
# holds on descriptor 7. The file is removed at once, which leaves inheritance as the only way to get it.
# `$1` is `name=value`, or several with commas between. ../host/processes/mark-file.ts has the same for the host.
sandbay_mark() {
  [ ! -r /proc/self/environ ] || return 0
  sandbay_file=$(mktemp "/tmp/sandbay-marks,$1,XXXXXX")
  exec 7<"$sandbay_file"
  rm -f "$sandbay_file"
}

# For a machine with no /proc: see mark.sh.
open_files() { PATH=$PATH:/usr/sbin lsof -w -n -P -a -u "$(id -u)" -d 3-63 -F fn 2>/dev/null || :; }
# Prints `pid name=value` for each mark that a process holds, and for each of Sandbay's variables that `ps` shows.
# Those follow the arguments, which prove nothing, and so are listed first and cut off.
marks() {
  open_files | awk '
    /^p/ { pid = substr($0, 2) }
    /^f/ { descriptor = substr($0, 2) + 0 }
    /^n.*\/sandbay-host,/ || (descriptor == 7 && /^n.*\/sandbay-marks,/) {
      count = split($0, words, ",")
      for (n = 2; n < count; n++) print pid, words[n]
    }'
  { ps axww -o pid= -o command=; echo variables; ps axeww -o pid= -o command=; } | awk '
    $0 == "variables" { full = 1; next }
    !full { plain[$1] = $0 " "; next }
    $1 in plain && index($0, plain[$1]) == 1 {
      count = split(substr($0, length(plain[$1]) + 1), words, " ")
      for (n = 1; n <= count; n++) if (words[n] ~ /^SANDBAY_/) print $1, words[n]
    }'
}

# `dd` gives what one read finds, so output is not held back. Input is read to its end, since a provider may
# crash on a write to a process that is gone. The dot says that the script is over, so that input can be ended.
# A colon ends each piece of input: `read` would cost a system call for each byte.
: "${sandbay_piece_bytes?}"
# The base64 says "it has no base64".
command -v base64 >/dev/null || { echo aXQgaGFzIG5vIGJhc2U2NA== >&2; echo .; exit 1; }
encode() { while chunk=$(dd bs="$sandbay_piece_bytes" count=1 2>/dev/null | base64) && [ -n "$chunk" ]; do printf '%s\n' "$chunk" || exit; done; }
decode() {
  rest=
  while chunk=$(dd bs=65536 count=1; echo _) && [ "$chunk" != _ ]; do
    # shellcheck disable=SC2086 # Each line of base64 is a word.
    set -- $rest${chunk%_}; rest=
    for word; do case $word in *:) printf '%s\n' "${word%:}" | base64 -d || break 2 ;; *) rest=$word ;; esac; done
  done
  exec >/dev/null; cat
}
run() { { "$@" 2>&1 >&3 3>&- | encode >&2 3>&-; } 3>&1 | encode; echo .; }

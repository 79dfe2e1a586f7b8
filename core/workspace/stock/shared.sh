# Scripts print a report, which report.ts reads: \037 parts the fields of a record, and \036 ends it.
. ../scripts/strictly.sh

say() { printf %s "$1"; shift; [ $# -eq 0 ] || printf '\037%s' "$@"; printf '\036'; }
strand() { say stranded "$@"; }
# Sets $marker to a file as old as the end of the set-up of the session in $1, or else as its start.
find_marker() { for marker in "$1/setup.done" "$1/spare.json" "$1"/*.id; do [ ! -f "$marker" ] || break; done; }
# BusyBox's find compares whole seconds, and would miss what was written in the marker's own.
widen_marker() {
  case $(find --help 2>&1) in *BusyBox*) ;; *) return ;; esac
  make_directory "$scratch"
  touch -d "@$(($(date -r "$marker" +%s) - 1))" "$scratch/marker"
  marker=$scratch/marker
}
start_extras() {
  export work="$scratch/extras-$1"
  mkdir -p "$work"
  : >"$work/unsaved"
}
use_scratch_repository() {
  format=sha1
  [ ${#base} -ne 64 ] || format=sha256
  export GIT_DIR="$work/git"
  git init -q --bare --template= --object-format="$format"
}
say_patches() {
  # shellcheck disable=SC2154 # Each program sets `out`.
  [ ! -s "$out/patch" ] || say patch
  [ ! -s "$out/extras.patch" ] || say extras
}

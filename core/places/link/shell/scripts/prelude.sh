# These come from ../in-store.ts.
: "${spare_name?}${draft_prefix?}${marker_prefix?}"

# Sets `$path` to `$1`, which may start with `~` or be relative to where scripts start.
expand() {
  # shellcheck disable=SC2088 # The tilde is the text that it looks for.
  case $1 in
    /*) path=$1 ;;
    '~' | '~/'*) path=${HOME:?HOME is not set there, so give an absolute path}${1#?} ;;
    '') case ${XDG_STATE_HOME-} in
      /*) path=$XDG_STATE_HOME/sandbay/sandboxes ;;
      *) path=${HOME:?HOME is not set there, so give an absolute path}/.local/state/sandbay/sandboxes ;;
    esac ;;
    *) path=$PWD/$1 ;;
  esac
}
real() { (cd -P "$1" && printf '%s\0' "$PWD"); }
# Whether the directory `$1` still holds the sandbox whose nonce is `$2`.
is_current() { grep -qsF "\"$2\"" "$1/sandbox.json" "$1/$spare_name"; }
# A `sync` that takes no paths flushes everything.
flush() { ! command -v sync >/dev/null || sync "$@" 2>/dev/null || sync; }

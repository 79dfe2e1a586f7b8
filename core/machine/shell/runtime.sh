# Sets `$runtime` to the directory that `runtimeOf` names, and fails unless nobody else can write there.
enter_runtime() {
  runtime=/tmp/sandbay-$(id -u)
  # shellcheck disable=SC3067 # dash, bash and BusyBox all have -O.
  { [ -d "$runtime" ] || mkdir -m 700 "$runtime" || [ -d "$runtime" ]; } && [ -O "$runtime" ] &&
    case $(ls -ld "$runtime") in drwx--[-S]---*) ;; *) false ;; esac ||
    { echo "$runtime must be a directory of the account's own with mode 0700" >&2; false; }
}

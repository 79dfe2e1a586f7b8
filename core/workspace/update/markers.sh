# Lists here have one path a line, with \001 for a line break in a name.
. ../scripts/prelude.sh

as_lines() { tr '\n\0' '\001\n'; }
line_break=$(printf '\001')
# Calls `$1` for each line of the file `$2`, with `$line` and `$path` set.
each_path() {
  while IFS= read -r line <&5; do
    path=$line
    case $line in *"$line_break"*) path=$(printf %s. "$line" | tr '\001' '\n'); path=${path%.} ;; esac
    "$1"
  done 5<"$2"
}

print_if_marked() { [ ! -f "$directory/$path" ] || ! grep -q '^<<<<<<< agent' "$directory/$path" || printf '%s\n' "$line"; }
# Prints the files that still have the markers of the last update.
list_unresolved() { [ ! -s "$private/conflicts" ] || each_path print_if_marked "$private/conflicts"; }

: "${private?}"

# shellcheck disable=SC2154 # `read_from` sets `from`.
base_tree() { git --git-dir="$private" rev-parse "$from^{tree}"; }
is_read() { [ "$1" = "$(cat "$private/read" 2>/dev/null)" ] || [ "$1" = "$(base_tree)" ]; }

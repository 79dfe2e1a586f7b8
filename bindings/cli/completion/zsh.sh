# shellcheck shell=bash disable=SC2154,SC2296,SC2206 # This is zsh, which sets `words`, and has flags for expansions.
_sandbay() {
  local found
  found=$(sandbay completion zsh -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)
  if [[ -n $found ]]; then compadd -- "${(@f)found}"; else _files; fi
}
compdef _sandbay sandbay

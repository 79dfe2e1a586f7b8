# shellcheck shell=bash
_sandbay() {
  local line=${COMP_LINE:0:COMP_POINT} words word
  # COMP_WORDS is split at the colons of an address too.
  # shellcheck disable=SC2162 # A backslash keeps a space in its word.
  read -a words <<<"$line"
  [[ $line != *' ' ]] || words+=('')
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$word")
  done < <(sandbay completion bash -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _sandbay sandbay

# Each of these takes paths out of the list `present` of a snapshot.
. ./sparse.sh

leave_out() {
  [ -s "$1" ] || return 0
  grep -vFxf "$1" "$scratch/present" >"$scratch/rest" || [ $? -eq 1 ]
  mv "$scratch/rest" "$scratch/present"
}

# git can neither make nor apply a patch of a gigabyte. These files are never read, and are listed in `large`.
find_large() {
  [ $# -gt 0 ] || return 0
  found=$(find "$@" -prune -type f -size "+${patched_bytes}c" 2>/dev/null) || :
  [ -z "$found" ] || printf '%s\n' "$found" | cut -c 3- >>"$scratch/large"
}
leave_out_large() {
  set --
  while IFS= read -r path; do
    set -- "$@" "./$path"
    [ $# -lt 256 ] || { find_large "$@"; set --; }
  done <"$scratch/present"
  find_large "$@"
  [ ! -s "$scratch/large" ] || sort -u -o "$scratch/large" "$scratch/large"
  leave_out "$scratch/large"
}

# A file that was committed with CRLF before a rule came to convert it looks changed to git for ever. It is left out
# if it has the bytes that a checkout gives, under the same rules. `crlf` lists such files, once for each session.
pristine() (
  mkdir -p "$scratch/pristine"
  cd "$scratch/pristine"
  export GIT_INDEX_FILE="$scratch/pristine.index"
  git read-tree "$from"
  "$@"
)
list_crlf() {
  list grep --cached -l "$(printf '\r')" -- ':(attr:text)' ':(attr:crlf)' ':(attr:eol=crlf)' ':(attr:eol=lf)' \
    ':(exclude,attr:text=auto)' ':(exclude,attr:-text)' || [ $? -eq 1 ]
}
fingerprint() {
  git hash-object --stdin-paths --no-filters <"$scratch/suspects" >"$scratch/raw"
  if [ -s "$scratch/attributes" ]; then git hash-object --stdin-paths <"$scratch/suspects"
  else cat "$scratch/raw"; fi >"$scratch/stored"
  paste "$scratch/stored" "$scratch/raw" "$scratch/suspects"
}
fingerprint_checkout() {
  git ls-files -- '*.gitattributes' >"$scratch/rules"
  cat "$scratch/suspects" "$scratch/rules" | git checkout-index -f --stdin
  fingerprint
}
leave_out_untouched() {
  [ -s "$scratch/edited" ] || return 0
  if [ ! -f "$private/crlf" ]; then
    pristine list_crlf >"$scratch/crlf"
    mv -f "$scratch/crlf" "$private/crlf"
  fi
  [ -s "$private/crlf" ] || return 0
  sed 's/^1 .. .... [0-7]* [0-7]* [0-7]* [^ ]* [^ ]* //' "$scratch/edited" >"$scratch/paths"
  grep -Fxf "$private/crlf" "$scratch/paths" >"$scratch/suspects" || { [ $? -eq 1 ]; return; }
  pristine fingerprint_checkout >"$scratch/expected"
  fingerprint >"$scratch/found"
  grep -Fxf "$scratch/expected" "$scratch/found" | cut -f 3- >"$scratch/untouched"
  leave_out "$scratch/untouched"
}

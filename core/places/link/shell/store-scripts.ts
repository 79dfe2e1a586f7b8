import { markerPrefix } from '../../../machine/host/processes/tree.ts';
import { sweep } from '../../../machine/shell/sweep.ts';
import { draftPrefix, spareName } from '../../../supervisor/store/record.ts';
import { environments } from '../scripts.ts';

/** Sets `$path` to `$1`, which may start with `~` or be relative to where scripts start. */
export const expand = `case $1 in
  /*) path=$1 ;;
  '~' | '~/'*) path=\${HOME:?HOME is not set there, so give an absolute path}\${1#?} ;;
  '') case \${XDG_STATE_HOME-} in
    /*) path=$XDG_STATE_HOME/sandbay/sandboxes ;;
    *) path=\${HOME:?HOME is not set there, so give an absolute path}/.local/state/sandbay/sandboxes ;;
  esac ;;
  *) path=$PWD/$1 ;;
esac`;

export const realPath = `real() { (cd -P "$1" && printf '%s\\0' "$PWD"); }`;

/** Whether the directory `$1` still holds the sandbox whose nonce is `$2`. */
export const isCurrent = `grep -qsF "\\"$2\\"" "$1/sandbox.json" "$1/${spareName}"`;

/** A `sync` that takes no paths flushes everything. */
const flush = 'flush() { ! command -v sync >/dev/null || sync "$@" 2>/dev/null || sync; }';

// Moving a namesake into the store is a rename, which fails if the id is taken. Moving it onto the id would nest it.
export const create = `${expand}; ${realPath}; ${flush}
taken() { [ -e "$path/$1" ] || [ -L "$path/$1" ]; }
if taken "$2"; then printf 'taken\\0%s\\0' "$path/$2"; exit; fi
umask 077; staging=$path/.new-$3; trap 'rm -rf "$staging"' EXIT
[ -d "$path" ] || { mkdir -p "$path"; flush -f "$path"; }
mkdir -p "$staging/$2/home" "$staging/$2/tmp" \${4:+"$staging/$2/$4"}
printf %s "$5" >"$staging/$2/sandbox.json"; printf %s "$5" >"$staging/$2/${spareName}"
flush "$staging/$2"/* "$staging/$2/${spareName}" "$staging/$2"
if mv -f "$staging/$2" "$path/"; then flush "$path"; printf 'made\\0'; real "$path/$2"
else taken "$2"; printf 'taken\\0%s\\0' "$path/$2"; fi`;

/** The store's path, then the name, real path and record of each sandbox, or of the one named `$2`. */
export const read = `${expand}; ${realPath}
printf '%s\\0' "$path"
[ -e "$path" ] || exit 0
ls "$path/." >/dev/null
if [ -n "$2" ]; then set -- "$path/$2"; else set -- "$path"/*; fi
for one; do
  if [ -e "$one/sandbox.json" ] && record=$(tr '\\000' '?' <"$one/sandbox.json" || :) && [ -x "$one" ]; then
    printf '%s\\0' "\${one##*/}"; real "$one" || printf '\\0'; printf '%s\\0' "$record"
  fi
done`;

export const readSpare = `tr '\\000' '?' <"$1/${spareName}"`;

/** Gives a sandbox that has lost its record a working directory. A directory of the user's own has neither folder. */
export const readyToAdopt = `if [ -d "$1/home" ] || [ -d "$1/tmp" ]; then umask 077; mkdir -p "$1/workspace"; echo ready; fi`;

export const liveMarks = String.raw`${environments} | sed -n 's/^\(${markerPrefix}[0-9a-f]*\)=.*/\1/p' | sort -u`;

/** Replaces the record with `$3` if its printable ASCII is still `$2`, by the drafts that `draftPrefix` explains. With `$5`, the files there are flushed first. */
export const write = `[ -d "$1" ] || exit 0
${flush}; [ -z "$5" ] || flush -f "$5"
umask 077; draft=$1/${draftPrefix}$4-$$; trap 'rm -f "$draft"' EXIT
printf %s "$3" >"$draft"; flush "$draft"
for other in "$1"/${draftPrefix}*; do [ "$other" = "$draft" ] || rm -f "$other"; done
[ "$(tr '\\000' '?' <"$1/sandbox.json" | tr -cd ' -~')" = "$2" ] || exit 0
if mv -f "$draft" "$1/sandbox.json"; then flush "$1"; echo written; else [ ! -e "$draft" ]; fi`;

// The id is free as soon as the move is done. Tools such as Go leave directories that their owner may not write to.
// The second sweep ends a host that a resume started meanwhile, which has lost its socket or its files.
export const end = `sweep() { (shift 5; ${sweep}\n) >/dev/null; }
sweep "$@"
trash=
if [ -n "$4" ]; then
  trash=\${1%/*}/.old-$5
  if ${isCurrent}; then mv "$1" "$trash" || [ ! -e "$1" ]; fi
fi
sockets=/tmp/sandbay-$(id -u)/$3
rm -rf "$sockets" 2>/dev/null || rm -rf "$sockets"
sweep "$@"
if [ -n "$trash" ]; then
  rm -rf "$trash" 2>/dev/null || { chmod -R u+rwx "$trash" 2>/dev/null || :; rm -rf "$trash"; }
fi`;

/** The outcome and path of each directory that a killed create or destroy left over `$2` minutes ago. */
export const leftovers = `${expand}
for one in "$path"/.new-????????-????-????-????-???????????? "$path"/.old-????????-????-????-????-????????????; do
  [ -d "$one" ] && [ ! -L "$one" ] && [ ! -e "$path/.locks/\${one##*/.???-}" ] || continue
  [ -n "$(find "$one" -prune -mmin "+$2")" ] || continue
  chmod -R u+rwx "$one" 2>/dev/null || :
  if rm -rf "$one" 2>/dev/null; then printf 'removed %s\\0' "$one"; else printf 'failed %s\\0' "$one"; fi
done`;

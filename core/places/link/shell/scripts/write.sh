# Replaces the record with `$3` if its printable ASCII is still `$2`, by the drafts that `draftPrefix` explains. With `$5`, the files there are flushed first.
. ./prelude.sh

[ -d "$1" ] || exit 0
[ -z "$5" ] || flush -f "$5"
umask 077; draft=$1/$draft_prefix$4-$$; trap 'rm -f "$draft"' EXIT
printf %s "$3" >"$draft"; flush "$draft"
for other in "$1/$draft_prefix"*; do [ "$other" = "$draft" ] || rm -f "$other"; done
[ "$(tr '\000' '?' <"$1/sandbox.json" | tr -cd ' -~')" = "$2" ] || exit 0
if mv -f "$draft" "$1/sandbox.json"; then flush "$1"; echo written; else [ ! -e "$draft" ]; fi

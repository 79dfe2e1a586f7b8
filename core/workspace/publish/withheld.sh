# Writes what no patch holds into the directory `$1`: the local paths, and the raw diff of a template's set-up.
. ../scripts/prelude.sh

isolate
mkdir -p "$1"
touch "$1/local" "$1/setup"
[ ! -f "$private/local" ] || cat "$private/local" >"$1/local"
[ -s "$private/setup.changes" ] || exit 0
export GIT_DIR="$private" GIT_INDEX_FILE="$1/index"
read_from
git read-tree "$from"
sed 's/^:[0-7]* \([0-7]*\) [0-9a-f]* \([0-9a-f]*\) [A-Z]/\1 \2/' "$private/setup.changes" | git update-index --index-info
git diff-index --cached -z "$from" >"$1/setup"

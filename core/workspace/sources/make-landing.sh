# Built aside and renamed, so that of several callers at once none sees half a repository.
set -eu
[ ! -d "$1/fetched/$2" ] || exit 0
mkdir -p "$1/fetched"
[ -s "$1/.gitignore" ] || echo '*' >"$1/.gitignore"
git init -q --bare --template= --object-format="$4" "$1/tmp/$3/$2"
mv "$1/tmp/$3/$2" "$1/fetched/" || [ -d "$1/fetched/$2" ]
rm -rf "$1/tmp/$3"

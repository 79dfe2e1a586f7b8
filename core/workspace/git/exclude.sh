cd "$1" && file=$(git rev-parse --git-path info/exclude) || exit 0
grep -qxF -e "$2" "$file" || { mkdir -p "$(dirname "$file")" && printf '\n%s\n' "$2" >>"$file"; }

# Prints, as list.sh does, what git tracks below `$1` although a .gitignore matches it.
# The repository's settings must start no program. Nothing behind a link is listed, since that may lie outside the root.
git -c core.fsmonitor= -c protocol.allow=never --literal-pathspecs \
  ls-files -z --cached --ignored --exclude-per-directory=.gitignore --recurse-submodules -- "$1" |
  xargs -0 sh -c 'cd -P . && root=${PWD%/} && for path; do
    file=$root/$path
    cd -P "${file%/*}/" && [ "${PWD%/}" = "${file%/*}" ] || continue
    if [ -L "$file" ]; then printf "l\\0./%s\\0" "$path"; elif [ -f "$file" ]; then printf "f\\0./%s\\0" "$path"; fi
  done' sandbay

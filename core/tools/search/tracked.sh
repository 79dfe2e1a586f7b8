# Prints, as list.sh does, what git tracks below `$1` although a .gitignore matches it.
# The repository's settings must start no program. Nothing behind a link is listed, since that may lie outside the root.
inert_git() { GIT_FLUSH=0 git -c core.fsmonitor= -c protocol.allow=never "$@"; }
# A checkout does not register its submodules in git's settings.
tracked() { inert_git -c submodule.active=. --literal-pathspecs ls-files -z --cached --recurse-submodules "$@"; }
{ tracked --ignored --exclude-per-directory=.gitignore -- "$1"
  # That enters only a submodule which is itself ignored.
  [ ! -f .gitmodules ] || tracked -- "$1" | inert_git check-ignore -z --stdin --no-index
} |
  xargs -0 sh -c 'cd -P . && root=${PWD%/} && for path; do
    file=$root/$path
    cd -P "${file%/*}/" && [ "${PWD%/}" = "${file%/*}" ] || continue
    if [ -L "$file" ]; then printf "l\\0./%s\\0" "$path"; elif [ -f "$file" ]; then printf "f\\0./%s\\0" "$path"; fi
  done' sandbay

# Puts both trees below the repository's key. A prefix option of git would miss the lines of a rename.
: "${key?}"

below() { printf '040000 tree %s\t%s\0' "$(git rev-parse "$2^{tree}")" "$1" | git mktree -z; }
nest() {
  rest=./$key
  while [ "$key" != . ] && [ "$rest" != . ]; do
    from=$(below "${rest##*/}" "$from")
    tree=$(below "${rest##*/}" "$tree")
    rest=${rest%/*}
  done
}

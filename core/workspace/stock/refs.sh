# Of the reflog, only a detached HEAD that was left counts: what was amended, reset or deleted was given up.
# What was fetched is safe elsewhere, unless it came from a path: that may be a clone that the agent worked in.
# What was pushed may have gone to such a path too.
. ./commits.sh

note_left() {
  [ ! -f "$1/logs/HEAD" ] || awk '/\tcheckout: moving from [0-9a-f]+ to / && $1 != $2 && index($0, "from " $1 " to ") {
    print $1, "commit", "left"
  }' "$1/logs/HEAD" >>"$scratch/refs"
}
list_known() {
  echo "^$base"
  [ -z "$head" ] || echo "^$head"
  # shellcheck disable=SC2154 # The caller of `inspect` sets `known`.
  sed 's/^\([0-9a-f]*\).*/^\1/' "$known"
  logs=$common/logs/ awk '$2 == "commit" && $3 ~ /^refs\/(remotes|sandbay)\// {
    file = ENVIRON["logs"] $3; pushed = 0
    while ((getline line <file) > 0) if (line ~ /\tupdate by push$/) pushed = 1
    close(file)
    if (!pushed) print "^" $1
  }' "$scratch/refs"
  [ ! -f "$gitdir/FETCH_HEAD" ] || sed -n '/ of [^ ]*:[^ ]*$/s/^\([0-9a-f]\{40,\}\).*/^\1/p' "$gitdir/FETCH_HEAD"
  [ ! -d "$common/logs/refs" ] || find "$common/logs/refs" -type f -exec awk '/\tfetch / && !/\tfetch[^:]* [.\/]/ { print "^" $2 }' {} +
  # Sessions of format 1 share their branches, and each answers for its own.
  [ ! "$common" -ef "$bare" ] || awk -v own="refs/heads/session/$name" '$3 ~ /^refs\/heads\/session\// && $3 != own { print "^" $1 }' "$scratch/refs"
}
inspect_refs() {
  awk -v head="$head" 'FILENAME == ARGV[1] { began[$2] = 1; known[$1] = 1; next }
    $1 != head && !($1 in known) && ($2 == "commit" || !($3 in began)) &&
    $3 !~ /^refs\/(remotes|sandbay|replace|original|bisect|rewritten|prefetch)\//' "$known" "$scratch/refs" >"$scratch/tips"
  [ -s "$scratch/tips" ] || return 0
  { awk '$2 == "commit" { print $1 }' "$scratch/tips"; list_known; } >"$scratch/range"
  g rev-list --ignore-missing ${since:+--max-age=$since} --stdin <"$scratch/range" >"$scratch/new"
  awk 'FILENAME == ARGV[1] { new[$1] = 1; next } $2 != "commit" || $3 == "refs/stash" || ($1 in new)' "$scratch/new" "$scratch/tips" >"$scratch/own"
  while read -r tip type ref <&4; do
    case $ref in
      refs/stash) inspect_stashes "$tip"; continue ;;
      refs/heads/*) what="the branch \"${ref#refs/heads/}\"" ;;
      refs/tags/*) what="the tag \"${ref#refs/tags/}\"" ;;
      refs/*) what="the ref \"$ref\"" ;;
      stashed) what='the commits under a stash' ;;
      *) what='commits on a detached HEAD' ;;
    esac
    # A stash applies only to the commit that it was made on, whose lines a later one may have taken out.
    case $ref in refs/* | stashed) ;; *) [ -z "$(g for-each-ref --count=1 --contains "$tip" refs/heads refs/tags)" ] || continue ;; esac
    if [ "$type" != commit ]; then [ -n "$since" ] || strand "$what$where" git --git-dir="$common" show "$tip"
    elif ! has_same_files "$tip" && ! was_picked "$tip"; then strand_commit "$tip" "$what"; fi
  done 4<"$scratch/own"
}

/*
 * These look at the repository that `locate` found, and call `strand WHAT PROGRAM...` for all that no patch holds.
 *   $head    the commit that the files stand for, if a patch holds them
 *   $known   a file of "<id> <name>" lines: what the repository began with
 *   $since   in a repository that Sandbay did not make, the time before which no commit is the agent's
 */

// A commit's work is all that it has changed since it left the history that the user has.
const commits = `
g() { theirs --git-dir="$gitdir" "$@"; }
strand_commit() {
  case $seen in *"$1"*) return ;; esac
  seen="$seen $1"
  fork=$(g merge-base "$1" "$base" 2>/dev/null) ||
    fork=$(g merge-base "$1" $(g for-each-ref --count=100 --format='%(objectname)' refs/remotes) $head 2>/dev/null) ||
    fork=$(g hash-object -t tree /dev/null)
  [ "$fork" != "$1" ] || fork=$(g merge-base "$1" HEAD 2>/dev/null) || fork=$(g hash-object -t tree /dev/null)
  strand "$2$where" git --git-dir="$common" diff-tree -p --binary "$fork" "$1"
}
has_same_files() {
  set -- $(g rev-parse "$1^{tree}" ${'$'}{head:+"$head^{tree}"})
  [ "$1" = "${'$'}{whole-}" ] || [ "$1" = "${'$'}{2-}" ]
}
added_lines() { g rev-list --no-merges "$1" | g diff-tree --stdin --no-commit-id -p | grep -a '^+'; }
was_picked() {
  [ -n "$head" ] && left=$(g rev-list -1 --cherry-pick --right-only "$head...$1") && [ -z "$left" ] || return 1
  # To git, commits that differ in white space are the same.
  added_lines "$1..$head" >"$scratch/picked"
  ! added_lines "$head..$1" | grep -aqvFxf "$scratch/picked"
}
`;

// A stash has up to three parts: the files, what was staged, and the untracked files.
const stashes = `
strand_stash() {
  [ -z "$since" ] || [ "$(g log -1 --format=%ct "$1")" -ge "$since" ] || return 0
  untracked=$(g rev-parse -q --verify "$1^3") || :
  if [ -n "$untracked" ] || [ "$(g rev-parse "$1^{tree}")" != "\${whole-}" ]; then
    strand "$2$where" git --git-dir="$common" show --format= --binary --no-color -m --first-parent "$1" $untracked
  fi
  g diff-tree -r --name-only "$1^1" "$1^2" >"$scratch/staged"
  [ -s "$scratch/staged" ] || return 0
  g diff-tree -r --name-only "$1^2" "$1" >"$scratch/unstaged"
  if grep -qFxf "$scratch/staged" "$scratch/unstaged"; then
    strand "what was staged in $2$where" git --git-dir="$common" diff-tree -p --binary "$1^1" "$1^2"
  fi
}
note_stashed_on() {
  grep -q ' refs/stash$' "$scratch/refs" || return 0
  g log -g --format=%P refs/stash | sed 's/ .*/ commit stashed/' >>"$scratch/refs"
}
inspect_stashes() {
  ids=$(g rev-list -g refs/stash) number=0
  for id in \${ids:-$1}; do
    strand_stash "$id" "the stash \\"stash@{$number}\\""
    number=$((number + 1))
  done
}
`;

const stopped = String.raw`
inspect_stopped() {
  for part in rebase-merge rebase-apply; do
    [ ! -s "$1/$part/orig-head" ] || strand_commit "$(cat "$1/$part/orig-head")" "a stopped rebase$2"
  done
  [ ! -f "$1/rebase-apply/applying" ] ||
    strand "a stopped \"git am\"$2$where" sh -c 'cat "$0"/[0-9]*' "$1/rebase-apply"
  if [ -s "$1/MERGE_HEAD" ]; then
    for id in $(cat "$1/MERGE_HEAD"); do strand_commit "$id" "a stopped merge$2"; done
  fi
  picks=
  [ ! -s "$1/CHERRY_PICK_HEAD" ] || picks=$(cat "$1/CHERRY_PICK_HEAD")
  [ ! -s "$1/sequencer/todo" ] || picks="$picks $(sed -n 's/^pick \([0-9a-f]*\).*/\1/p' "$1/sequencer/todo")"
  [ -z "${'$'}{picks# }" ] || strand "a stopped cherry-pick$2$where" git --git-dir="$common" show --binary --no-color $picks
  for part in rebase-merge/autostash rebase-apply/autostash MERGE_AUTOSTASH; do
    [ ! -s "$1/$part" ] || strand_stash "$(cat "$1/$part")" "the autostash$2"
  done
}
`;

/*
 * Of the reflog, only a detached HEAD that was left counts: what was amended, reset or deleted was given up.
 * What was fetched is safe elsewhere, unless it came from a path: that may be a clone that the agent worked in.
 * What was pushed may have gone to such a path too.
 */
const refs = String.raw`
note_left() {
  [ ! -f "$1/logs/HEAD" ] || awk '/\tcheckout: moving from [0-9a-f]+ to / && $1 != $2 && index($0, "from " $1 " to ") {
    print $1, "commit", "left"
  }' "$1/logs/HEAD" >>"$scratch/refs"
}
list_known() {
  echo "^$base"
  [ -z "$head" ] || echo "^$head"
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
  g rev-list --ignore-missing ${'$'}{since:+--max-age=$since} --stdin <"$scratch/range" >"$scratch/new"
  awk 'FILENAME == ARGV[1] { new[$1] = 1; next } $2 != "commit" || $3 == "refs/stash" || ($1 in new)' "$scratch/new" "$scratch/tips" >"$scratch/own"
  while read -r tip type ref <&4; do
    case $ref in
      refs/stash) inspect_stashes "$tip"; continue ;;
      refs/heads/*) what="the branch \"${'$'}{ref#refs/heads/}\"" ;;
      refs/tags/*) what="the tag \"${'$'}{ref#refs/tags/}\"" ;;
      refs/*) what="the ref \"$ref\"" ;;
      stashed) what='the commits under a stash' ;;
      *) what='commits on a detached HEAD' ;;
    esac
    case $ref in refs/*) ;; *) [ -z "$(g for-each-ref --count=1 --contains "$tip" refs/heads refs/tags)" ] || continue ;; esac
    if [ "$type" != commit ]; then [ -n "$since" ] || strand "$what$where" git --git-dir="$common" show "$tip"
    elif ! has_same_files "$tip" && ! was_picked "$tip"; then strand_commit "$tip" "$what"; fi
  done 4<"$scratch/own"
}
`;

// It works on a copy of the index. "git add" would refuse a path outside a sparse checkout, or an empty repository.
const printUncommitted =
  'cd "$0" && d=$(mktemp -d) && i=$(git rev-parse --git-path index) && { [ ! -f "$i" ] || cp -p "$i" "$d"; } && export GIT_INDEX_FILE="$d/index" && git ls-files -zmo --exclude-standard | git update-index --add --remove --replace -z --stdin && git diff --cached --binary --no-color && rm -r "$d"';

// A file that was only moved, and then edited, has nothing of its own in the index.
const files = `
status() { theirs --git-dir="$1" --work-tree="$2" -C "$2" status --porcelain=2 --renames --ignore-submodules=all "$3" >"$scratch/status"; }
inspect_staged() {
  if theirs --git-dir="$1" diff-index --cached --quiet HEAD -- 2>/dev/null; then return; fi
  status "$1" "$2" -uno
  if grep -v '^2 .* [RC]100 ' "$scratch/status" | grep -q '^[12] [MATRC][MDT] '; then
    strand "staged changes that the files no longer have$3$where" git -C "$2" diff --cached --binary --no-color
  fi
}
inspect_uncommitted() {
  status "$1" "$2" -unormal
  [ ! -s "$scratch/status" ] || strand "uncommitted files$3$where" sh -c '${printUncommitted}' "$2"
}
note_detached() {
  read -r tip <"$1/HEAD" || :
  case $tip in ref:*) ;; *) echo "$tip commit left" >>"$scratch/refs" ;; esac
}
note_worktree() {
  inspect_stopped "$1" " in the worktree $2"
  note_left "$1"
  note_detached "$1"
}
# Its uncommitted files may stand on commits of the checkout's, whose changes the checkout's own files have undone.
inspect_under_worktree() {
  [ -n "$head" ] && under=$(theirs --git-dir="$1" rev-parse -q --verify HEAD) || return 0
  g merge-base --is-ancestor "$under" "$head" && ! g merge-base --is-ancestor "$under" "$base" 2>/dev/null || return 0
  status "$1" "$2" -unormal
  [ -s "$scratch/status" ] && [ "$(g rev-parse "$head^{tree}")" != "\${whole-}" ] || return 0
  strand_commit "$under" "the commits under the worktree $2"
}
inspect_worktree() {
  [ -f "$2/.git" ] || return 0
  inspect_under_worktree "$1" "$2"
  inspect_staged "$1" "$2" " in the worktree $2"
  inspect_uncommitted "$1" "$2" " in the worktree $2"
  [ -n "\${in_worktree-}" ] || inspect_nested_in_worktree "$2"
}
`;

/** Defines `inspect FILES WHERE HELD`. HELD is empty if no patch holds the files. */
export const stranded: string = `${commits}${stashes}${stopped}${refs}${files}
inspect_all() {
  where=$2 seen= head=
  [ -z "$3" ] || head=$(g rev-parse -q --verify HEAD) || [ $? -eq 1 ]
  peeled='%(if)%(*objectname)%(then)%(*objectname) %(*objecttype)%(else)%(objectname) %(objecttype)%(end)'
  g for-each-ref --format="$peeled %(refname)" >"$scratch/refs"
  inspect_stopped "$gitdir" ''
  note_left "$gitdir"
  if [ -n "$1" ] && [ -z "$3" ]; then note_detached "$gitdir"; fi
  each_worktree note_worktree
  note_stashed_on
  # Commits come first, since the rest applies on top of them.
  inspect_refs
  [ -z "$1" ] || inspect_staged "$gitdir" "$1" ''
  if [ -n "$1" ] && [ -z "$3" ]; then inspect_uncommitted "$gitdir" "$1" ''; fi
  each_worktree inspect_worktree
}
inspect() {
  set +e
  (set -e; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY; inspect_all "$@")
  failed=$?
  set -e
  [ $failed -eq 0 ] || strand "the git directory $common, which git cannot read" tar -cf - -C "$common" .
}
# A repository in the patch is held even if its build is too large to save. One among the ignored files is not.
`;

# What a sequence is made of. Each step takes its own number, which makes its marker, and a random one.
# A step may fail, as an agent's commands do.
# shellcheck disable=SC2046,SC2086,SC2164 # What is picked is a list of words, and a step may fail.
: "${outside?}"
export GIT_EDITOR=true GIT_AUTHOR_NAME=Agent GIT_AUTHOR_EMAIL=agent@example.com
export GIT_COMMITTER_NAME=Agent GIT_COMMITTER_EMAIL=agent@example.com
checkout=$PWD root=${PWD%/*} base=$(git rev-parse HEAD)

step() { n=$2 random=$3; "do_$1" || :; }
pick() { shift $((random % $#)); picked=$1; }
mark() { case $1 in */*) [ -d "${1%/*}" ] || mkdir -p "${1%/*}" ;; esac; echo "mark-$n$2-end" >>"$1"; }
pick_file() { pick a.txt a.txt src/b.txt 'docs/c d.txt'; }
pick_branch() { pick $(git for-each-ref --format='%(refname:short)' refs/heads) "$base"; }
commit_all() { git add -A && git commit -qm "Step $n"; }
# Two branches that end the same file differently.
diverge() { do_work; git switch -qc "side$n" HEAD~1 && mark "$picked" b && commit_all; }

do_edit() { pick_file; mark "$picked"; }
do_overwrite() { pick_file; rm -f "$picked"; mark "$picked"; }
do_new() { pick "new$n.txt" "src/new$n.txt" "deep/er/né w$n.txt"; mark "$picked"; }
do_ignored() { pick "trial$n.log" "src/lib/util$n.ts" .env; mark "$picked"; }
do_ignore() { pick deep/ 'new*' src/ 'nested*'; echo "$picked" >>.gitignore; }
do_exclude() { mark "private$n"; echo "private$n" >>"$(git rev-parse --git-common-dir)/info/exclude"; }
do_beside() { pick "notes$n.md" "notes/$n.md" ".hidden$n"; mark "$root/$picked"; }
do_delete() { pick_file; rm "$picked"; }
do_rename() { pick_file; git mv "$picked" "moved$n.txt"; }
do_move_away() { pick_file; mark "$picked"; mv "$picked" "$root/moved$n.txt"; }
do_add() { do_edit; git add -A; }
do_force_add() { do_ignored; git add -f "$picked"; }
do_untrack() { pick_file; git rm -q --cached "$picked"; }
do_commit() { git commit -qm "Step $n"; }
do_work() { do_edit; commit_all; }
do_amend() { do_edit; git commit -qa --amend --no-edit; }
do_revert() { git revert --no-edit HEAD; }
do_gc() { pick '' --prune=now; git gc -q $picked; }
do_sparse() { pick 'set src' 'set docs' disable; git sparse-checkout $picked; }
do_tag() { pick '' '-m Tagged'; git tag $picked "tag$n"; }
do_branch() { git switch -qc "branch$n" && do_work; }
do_merged() { do_branch && git switch -q - && git merge -q --no-ff --no-edit "branch$n"; }
do_stash_and_pop() { do_edit; git stash -q && git stash pop -q; }
do_nested() { pick "nested$n" "src/lib/nested$n" "$root/nested$n"; git init -q "$picked" && (cd "$picked" && do_work); }

do_side() { do_branch && git switch -q -; }
do_switch() { pick_branch; git checkout -q "$picked"; }
do_detach() { pick HEAD HEAD~1; git switch -q --detach "$picked" && do_work; }
do_orphan() { git switch -q --orphan "orphan$n" && do_work; }
do_delete_branch() { pick_branch; git branch -qD "$picked"; }
do_merge() { pick_branch; git merge -q --no-edit "$picked"; }
do_squash() { pick_branch; git merge -q --squash "$picked"; }
do_rebase() { pick_branch; git rebase -q --autostash "$picked"; }
do_cherry_pick() { pick_branch; git cherry-pick "$picked"; }
do_conflict() { diverge && random=$((random / 4)) && pick merge rebase cherry-pick && git "$picked" '@{-1}'; }
do_resolve() { do_add; git rebase --continue || git commit -q --no-edit; }
do_abort() { git rebase --abort || git merge --abort || git cherry-pick --abort; }
do_stash() { do_edit; git stash -q; }
do_stash_untracked() { do_new; mark "trial$n.log" b; random=$((random / 3)); pick -u -u --all --keep-index; git stash -q "$picked"; }
do_pop() { pick pop pop apply drop; git stash "$picked" -q; }
do_reset() { pick '--hard HEAD~1' '--soft HEAD~1' HEAD~1 --hard HEAD; git reset -q $picked; }
do_restore() { pick_file; git restore "$picked"; }
do_clean() { git clean -qfd; }
do_worktree() {
  pick "$checkout/.claude/worktrees/tree$n" "$root/tree$n" "$checkout/src/lib/tree$n" "$outside/tree$n"
  tree=$picked random=$((random / 4))
  pick "-b tree$n" "-b tree$n" --detach
  git worktree add -q $picked "$tree" && cd "$tree" && do_edit
}
do_remove_worktree() { cd "$checkout" && pick $(git worktree list --porcelain | sed -n 's/^worktree //p') && git worktree remove "$picked"; }
do_enter_nested() { do_nested && pick "nested$n" "src/lib/nested$n" "$root/nested$n" && cd "$picked"; }
do_clone() { git clone -q . "$root/clone$n" && cd "$root/clone$n" && do_work; }
do_fetch_back() { (do_clone) && git fetch -q "$root/clone$n" "HEAD:fetched$n" && rm -rf "$root/clone$n"; }
do_push() { git init -q --bare "$outside/remote$n" && git remote add "remote$n" "$outside/remote$n" && git push -q --all "remote$n"; }
do_return() { cd "$checkout"; }

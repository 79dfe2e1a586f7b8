. ./lock.sh

record() {
  # Whatever turns up beside these later is new, also if it was unpacked or moved there with an old time.
  [ -f "$state/earlier" ] || (cd "${state%/*}/"; printf '%s\0' ./* ./.[!.]* ./..?*) >"$state/earlier"
  # A record that outlasted the files in a power cut would make them read as emptied, so they are flushed first.
  sync -f "$state" "$top"; mv "$session/next.json" "$session/session.json"; sync "$session"
}

# With `setup.done`, this tells later what was written after the set-up. A directory stands for all in it.
note_untracked() {
  cd "$directory" 2>/dev/null || return 0
  git --git-dir="$private" --work-tree=. ls-files -z --others --directory >"$private/setup.untracked"
}

# Ends the set-up: from here on the session exists.
end_opening() {
  lock_session
  require_claim
  isolate
  each note_untracked
  : >"$session/setup.done"
  record
  rm "$session/setup.claim"
}

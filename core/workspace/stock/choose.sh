# Chooses which files fit in `limit` bytes. It reads their paths, each after "./", writes the
# chosen ones to the file `chosen`, and reports the names of both kinds.
#
# Files stand or fall in units, and the smallest units go first, so that a build cannot crowd out a source file.
# A unit is a small folder, a folder of dependencies, a folder that is too large even without its large parts,
# the small files of one kind in a folder, or one larger file. No unit is wider than one of the `entries`.
# Without `sizes`, each file counts as one block, which rules out most dependencies before any file is measured.
. ./shared.sh

choose() {
  # shellcheck disable=SC2154 # `save_extras` sets `prefix`.
  prefix=$prefix awk -v limit="$extras_bytes" -v measured="$2" '
    function load(name, set,  line) { while ((getline line <(work "/" name)) > 0) set[line] = 1 }
    function report(kind, path) {
      if (!told[kind, path]++) printf "%s\037%s%s\036", kind, ENVIRON["prefix"], substr(path, 3)
    }
    function unit_of(file,  n, i, path, folder, kind) {
      n = split(file, part, "/"); path = "."
      for (i = 2; i < n; i++) {
        path = path "/" part[i]
        if (i < depth[file]) continue
        if (part[i] ~ bulk) late[path "/"] = 1
        if (part[i] ~ bulk || weight[path] <= limit / 8 || (light[path] > limit && i < n - 1)) return path "/"
      }
      if (cost[file] > 65536) return file
      kind = part[n]; sub(/^[^.]*$|.*[.]/, "", kind)
      return path "//" kind
    }
    BEGIN {
      work = ENVIRON["work"]; block = 4096
      bulk = "^(node_modules|[.]?venv|site-packages|__pycache__|[.]cache|[.]next|target)$"
      load("entries", entries); load("skipped", skipped)
      while ((getline line <(work "/sizes")) > 0) { bytes = line + 0; sub(/^ *[0-9]+ /, "", line); size[line] = bytes }
    }
    (full != "" && index($0, full) == 1) || ($0 in cost) { next }
    {
      n = split($0, part, "/"); path = "."; first = n
      for (i = 2; i <= n; i++) {
        path = path "/" part[i]
        if (path in skipped) next
        if (i < first && (path in entries)) first = i
      }
      files[++count] = $0; depth[$0] = first; cost[$0] = size[$0] > block ? size[$0] : block
      path = "."
      for (i = 2; i <= n; i++) {
        parent = path; path = path "/" part[i]
        if (i < first) continue
        weight[path] += cost[$0]
        if (i > first) above[path] = parent
        if (i < n && part[i] ~ bulk) { if (weight[path] > limit) full = path "/"; break }
      }
    }
    END {
      for (path in above) if (weight[path] <= limit) light[above[path]] += weight[path]
      for (f = 1; f <= count; f++) {
        unit = home[f] = unit_of(files[f])
        if (!members[unit]++) units[++unit_count] = unit
        total[unit] += cost[files[f]]
      }
      for (round = 0; round < 2; round++) for (most = block; most < 2 * limit; most *= 2) for (u = 1; u <= unit_count; u++) {
        unit = units[u]
        if ((unit in taken) || (unit in late) != round || total[unit] > most || used + total[unit] > limit) continue
        taken[unit] = 1; used += total[unit]
      }
      printf "" >(work "/chosen")
      for (f = 1; f <= count; f++) {
        unit = name = home[f]; sub(/\/\/.*/, "/", name)
        if (name == "./" || (members[unit] <= 5 && ((unit in taken) || name != unit))) name = files[f]
        if (!(unit in taken)) { report("unsaved", name); continue }
        print files[f] >(work "/chosen")
        if (measured) report("saved", name)
      }
    }' "$1" >"$work/told"
  cat "$work/told"
  tr '\036' '\n' <"$work/told" | sed -n 's/^unsaved.//p' >>"$work/unsaved"
}

export interface Details {
  /** Paragraphs that follow the summary. */
  readonly notes?: readonly string[];
  /** What it prints with `--json`. */
  readonly json?: string;
}

const patchJson = '`patchBytes`, and `patchBase64` or `out`';
const endingJson = '`id`, `outcome`, `exitCode`, `signal` if there was one';

/** What a command's help and the reference say beyond its summary, by its name. */
const details: Readonly<Record<string, Details>> = {
  start: {
    notes: [
      'It exits with the program’s code, and keeps the sandbox. Ctrl-\\ leaves the program running. Given the id of a kept sandbox, it starts the next program in the same checkout. With no program, that is the sandbox’s own agent.',
      'While the program runs, one `sandbay wait` stays in the background. It holds the ports, and tells `ls` of the end. The program does not depend on it.',
      'The ports close when the program ends, and the sandbox remembers them for its next `start`, `shell` or `mcp`. They come back by themselves when a link has been down for up to an hour, and otherwise at the next `attach`. If the number of a forwarded port is taken in the sandbox, the program does not start.',
    ],
    json: '`id`, with `--detach`.',
  },
  attach: {
    notes: [
      'It draws the screen as it stands, with up to 2,000 lines above it. A second `attach` takes over from the first. Hosts that were blocked meanwhile are named when you leave. If the program has ended, it exits with that code.',
    ],
  },
  logs: {
    notes: [
      'It also works after `stop`. A line that the program rewrote appears as it was left, and control codes are dropped, apart from colours on a terminal. A full-screen program reads less well, since each piece that it draws becomes a line. The logs of an attempt are kept for 30 days.',
    ],
    json: '`id`, `output`, and `droppedBytes` or, for an attempt, `checkOutput`.',
  },
  wait: { json: '`id`, and how the program ended.' },
  run: {
    notes: [
      'The program gets your stdin through a pipe, or /dev/null if yours is a terminal, /dev/null or closed. Its background jobs are ended before the patch is taken, also with `--keep`.',
      'Ctrl-C, SIGTERM or SIGHUP is passed to the program and all that it started, and SIGKILL follows after 2 seconds. The patch is then saved. A further signal, a second or more later, leaves at once, and keeps the sandbox if the patch is not yet saved.',
      'The file in `--out` is checked before anything runs. It is replaced atomically, unless the program could not be started. A device or a pipe is written to instead.',
    ],
    json: `${endingJson}, \`kept\`, ${patchJson}.`,
  },
  try: {
    notes: [
      'All attempts start from the same files. Each has its number, from 1, in SANDBAY_ATTEMPT and at the end of its id. `--timeout` holds for the program, and again for the check. If no attempt passes, it exits with 1.',
      'The winner has the fewest added and deleted lines. A binary file counts as the lines that it takes in the patch. Among equals, one that left the tests alone wins. The table notes edits to tests, a test runner’s settings, the scripts of a package.json, and a script that the check runs. Tests are known by their paths, so one inside a source file, as in Rust, goes unnoticed.',
      'The check runs once the program’s processes have ended and its patch is taken. It has the program’s variables, hosts and forwarded ports. It runs what the agent wrote, so it has only the secrets whose variables its command names, as in `API_KEY=$API_KEY npm test`.',
      'A sandbox stays, stopped, with `--keep` or if it has work that no patch holds. In a jail, its check runs in a copy. Elsewhere the check’s changes are undone afterwards, unless `try` is killed first, and the ignored files that it wrote stay.',
      'Ctrl-C ends the programs and saves their patches. If `try` is killed, the attempts that were still at work are stopped and kept.',
    ],
    json: '`winner` (an id, or `null`) and `attempts`. Each has `attempt`, `id`, `result`, `editedTests`, `notInPatch` (files that it wrote which are ignored, or outside the checkout), `kept`, `logs` (two paths), `change` (`files`, `insertions`, `deletions`, `binaryLines`), `program` and `check` (`outcome`, `exitCode`, `durationMs`), and `error` if Sandbay failed. `result` is `passed`, `failed`, `unchanged`, `programFailed`, `programTimedOut`, `checkTimedOut`, `interrupted` or `error`.',
  },
  exec: {
    notes: [
      'The program’s stdout stays stdout. Its background jobs run on, but `exec` waits for those that hold its output open, so start a server with `server > log 2>&1 &`.',
      'Flags hold in addition to the sandbox’s plan, and are not remembered. Here `--secret` admits no further host.',
    ],
    json: `${endingJson}, \`stdout\`, \`stderr\` and \`truncated\`.`,
  },
  shell: {
    notes: [
      'It runs the sandbox’s $SHELL, or else bash or sh, and exits with its code. Every key goes to that shell, Ctrl-C included. A new sandbox is kept when you leave. In a kept one, `--secret` admits no further host.',
    ],
  },
  mcp: {
    notes: [
      'With `--id`, it comes back to the sandbox that has that id. The tools start from the top of the checkout, and their first result names the subfolder that you are in. A blocked host is named in the next result.',
      '`--ref` and `--dirty` matter only the first time. Network flags replace the sandbox’s policy, and without any it keeps the one that it has.',
      'Clients on one machine can share an id, and its background jobs run until the last of them leaves. That holds even if the server is killed. A client on another machine is not counted: if its sandbox is stopped, its next call fails, and the one after it opens the sandbox again.',
      'A mistake in the flags ends the server at once, with exit code 125. Tool calls wait while the checkout is opening. If that fails, the reason is on stderr and in the call’s error, and the next call tries again.',
      'A tool’s failure is a result with `isError`. Every result is cut at 2,000 lines or 50 KiB, with a note that says where the rest is.',
    ],
  },
  init: {
    notes: [
      'It reads the files that git tracks: at the top, and where that has no project of a kind, up to two folders down. It replaces an existing file only with `--force`. If the project has Sandbay installed, it sets `$schema`.',
      'For Node, the package manager of the lock file installs what is locked, and the check is the `test` script. With no lock file, it is the manager that package.json names, or npm.',
      'For Python, uv or Poetry installs its lock file. Otherwise pip installs the project, and what its tests need, into .venv. The check is pytest, if the project names it.',
      'For Rust and Go, the set-up is `cargo fetch` or `go mod download`. Maven runs the tests once, since only then does it download all that they need. The check runs the tests.',
      'It takes the image from .devcontainer/devcontainer.json, .devcontainer.json, or a devcontainer.json in a folder of .devcontainer. It writes no image if the file builds from a Dockerfile or uses Compose, or if several files name different images.',
    ],
    json: '`path`, `found` (the files that it read), `setup`, `check` and `missing` (the programs that are not on PATH).',
  },
  trust: {
    notes: [
      'Trust holds for one content in one folder. It also ends when a path in the file comes to lead elsewhere through a link. The records are in sandbay/trust of your state directory, where no jail can reach them.',
    ],
    json: '`path` and `grants`.',
  },
  ls: {
    notes: [
      'It starts no sandbox. The state is `working` while the program of `run` or `start` runs, and then gives its exit code. Otherwise it is `running` or `stopped`. The change is measured when a program ends and when a patch is taken, and `diff --stat` measures it now.',
    ],
    json: 'an array of `id`, `provider`, `status`, `root`, `createdAt`, and where they are known `repository`, `program`, `activity`, `change` and `usage`. With `--snapshots`, an array of `id`, `kind`, `label`, `source`, `createdAt` and `usedAt`. With `--saved`, an array of `SavedWork`.',
  },
  diff: {
    notes: [
      'On a terminal it uses colour and a pager as git would. GIT_PAGER=cat turns the pager off, and NO_COLOR=1 the colour. A patch does not count as read after `--stat`, or if you leave the pager before it has taken the whole patch.',
      'If the agent has renamed its checkout within the sandbox’s root, `diff` and `apply` find it. `diff --all` and `rm` need it moved back.',
    ],
    json: `\`id\`, ${patchJson}. With \`--stat\`, \`id\` and \`files\`, each with \`path\`, \`kind\` (\`text\`, \`binary\` or \`too large\`), \`insertions\` and \`deletions\`.`,
  },
  apply: {
    notes: [
      'It exits with 1 after a conflict. If you both changed the same lines or added the same file, the file gets markers (`markers`). If the agent deleted a file that you changed, yours stays (`deletedByAgent`). If you deleted one that it changed, the agent’s is written (`deletedByUser`). For a binary file or a link, or if something of yours is in the way, the agent’s goes beside yours, with ~agent after the name (`beside`).',
      'An edit follows a file that the other side has renamed, and a file keeps your line endings and permissions. Files in submodules, in Git LFS and outside a sparse checkout are merged like any other. A change that you both made counts once, so it goes if the agent undoes it later. If `apply` is killed, each file is whole, and the next one does the rest.',
      'It changes nothing during a merge, rebase, cherry-pick or revert, in a repository that lacks the commit that the sandbox started from, or for a session of several repositories.',
      'It never writes outside the working tree, into .git or through a link, and it runs no hook. A smudge filter runs only where the .gitattributes in your index asks for it, and not if its command names a file that the agent changed.',
      'What it has brought is remembered for each working tree, in your state directory, until the saved patch goes or `rm --force` removes the sandbox. Applied work counts as read.',
      'With `--branch`, the branch only moves forward, by a merge commit if need be. It must not be checked out, or have commits from elsewhere. Local files, included files and what a stored set-up wrote are taken out of each commit, which then gets a new id and loses its signature, as do those after it. A saved patch becomes one commit. After `--dirty`, the branch starts with a commit of what you had not committed. Changes inside a submodule cannot go on a branch, nor can files that need a filter other than Git LFS, such as git-crypt.',
    ],
    json: '`id`, `files` (`path`, `status`, `previousPath`), `conflicts` (`path`, `kind`, `agentPath`), `unresolved`, `appliedBefore`, `changesProjectFile`, `saved` if the sandbox is gone, and `branch` (`name`, `commit`, `commits`, `flattened`, `holdsUncommitted`).',
  },
  allow: {
    notes: [
      'It takes the rules of `--allow-host`, and also an address or a range, which it opens on every port. They last as long as the sandbox. A range in `--deny-cidr` stays refused.',
      'A rule with a port opens a private server if its host is an address, or a name that nobody can register. Such a name has no dot, or ends in .internal, .intranet, .private, .corp, .home, .home.arpa, .lan, .local, .localdomain, .localhost or .test. Write an IPv6 address as `[fd00::5]:5432`.',
    ],
    json: '`id`, and the `policy` that is in force.',
  },
  sync: {
    notes: [
      'It follows the `--ref` that the sandbox was made with, or else whatever you have checked out now. A sandbox that was made with `--dirty` follows your files as they are.',
      'If a lock file or a manifest changed, it prints an `exec` that runs the set-up again. That has the program’s network and variables, so the sandbox must be allowed to reach your registry.',
    ],
    json: '`id`, the bases `from` and `to`, `changed`, `conflicts`, the `setupInputs` among the changed files, the `setup` commands, and your uncommitted paths as `leftOut`.',
  },
  fork: {
    notes: [
      'The original is paused while it is copied. The copy is kept, remembers the same plan, and has no program running.',
    ],
    json: 'the copy’s `id`, and `from`.',
  },
  stop: { json: '`ids`.' },
  rm: {
    notes: [
      'With `--force` it saves nothing. With `--saved` it takes the names of patches. With `--older-than` it exits with 125 if a removal fails.',
    ],
    json: '`ids`. With `--older-than`, an array of `kind`, `name`, `outcome`, and `detail` if there is one, or for snapshots an array as from `ls`.',
  },
  conformance: {
    notes: ['Here `--timeout` is the time limit of each case and of each clean-up step. Its default is 30 seconds.'],
  },
  doctor: {
    notes: [
      'It checks the connection, Node, git, and that sandboxes can be listed, jailed and copied. On another machine, a jail counts as missing only with `--isolate`. With an image it checks the engine instead, and looks for sh, git and Node in a container that it removes at once. It pulls nothing, and creates no sandbox.',
      'With `--on k8s` it checks kubectl, the cluster and each permission of the Role. With an image too, it creates a sandbox as `run` would, looks for git and Node there, and destroys it.',
      'A finding is `ok`, `limited` if sandboxes work but can do less, or `missing` if `run` cannot work. It exits with 1 if any is `missing`.',
    ],
    json: '`ok`, and `findings`, each with `where` (`caller` or `target`), `name`, `status`, `detail`, and `remedy` unless it is `ok`.',
  },
};

export const exitCodes: Readonly<Record<string, string>> = {
  123: 'the patch was not saved, so the sandbox is kept',
  124: 'timed out',
  125: 'Sandbay failed, or was used wrongly (all commands but conformance)',
  126: 'the program cannot be run',
  127: 'the program was not found',
  '128+n': 'signal n ended the program, or interrupted Sandbay',
};

export function describe(name: string, summary: string): string {
  const { notes = [], json } = details[name] ?? {};
  return [summary, ...notes, ...(json ? [`With \`--json\` it prints ${json}`] : [])].join('\n\n');
}

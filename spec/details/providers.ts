import type { Details } from '../schema.ts';

export const providerDetails: Details = {
  local: [
    'The default `directory` is under `$XDG_STATE_HOME`, or under `~/.local/state`.',
    'The host program, and each host’s socket, pipes and crash log, are in `/tmp/sandbay-<uid>/`, with mode 0700.',
    'Commands get your `PATH`, locale, `TERM` and `TZ`. They also get `USER`, `LOGNAME`, `SHELL`, and a `SANDBAY_MARK_…` variable by which `stop` finds them.',
    '`TMPDIR` is a short link to the sandbox’s `tmp/`, so that a Unix socket’s path fits in it.',
    'If your locale is missing, is not installed or is not UTF-8, `LANG` is `C.UTF-8`. A variable that `passEnv` names arrives unchanged.',
    'For rustup, uv and corepack, a new `HOME` has links to your installed versions. The sandbox can install others there.',
    'For pyenv, rbenv, nvm, fnm, Volta, mise and asdf, a variable such as `PYENV_ROOT` names your directory.',
    'A new `HOME` has your `.tool-versions`, and the versions in mise’s `config.toml` without its variables. mise trusts the files in the sandbox’s `root`.',
    '`JAVA_HOME` is passed on. Java ignores `HOME`, so `local` sets `MAVEN_OPTS` and `GRADLE_USER_HOME`. Other Java programs on `local` use your own home.',
    '`PATH` leaves out a project’s `node_modules/.bin` and virtual environment, which would run in place of a checkout’s. They stay if they lie in `root`, `readable` or `writable`. On `local`, `passEnv: ["PATH"]` keeps them too.',
  ],
  SandboxRecord: [
    'A sandbox is the folder `<directory>/<id>/`, with mode 0700. It holds this record, its root in `workspace/`, its `home/` and `tmp/`, and the logs of detached processes in `processes/`.',
    'If the record is damaged, the sandbox opens from `.spare.json`, a copy from its creation. It then has its first walls, no network and no ports, and counts as kept.',
    'A sandbox with no spare either, such as one from 0.1.0, is listed as `unreadable`. It can be destroyed. The first provider to resume it gives it a new record with no `root`, and the command opens it as a jail.',
  ],
  'Provider.create': [
    '`idleStopMs` lasts across resumes, and forks have it too. The stop can come a few seconds late.',
    'An open handle, a caller within its reconnect grace, a terminal and any process each keep a sandbox from being idle.',
    'If a caller dies during a template, the next `create` of that id removes the half-made sandbox, and `resume` gives `NotFound`. On the caller’s machine that holds at once. From elsewhere, or after a reboot, it holds after three minutes of silence.',
    'Another package’s sandboxes have no record that shows a half-made one, so destroy such a sandbox yourself.',
  ],
  'Provider.ensure': [
    'Rivals wait until the sandbox is prepared, or until their `signal` fires. If the template fails or its caller dies, one of them starts afresh.',
    'A provider that cannot find a sandbox again gives `Unsupported`, as does a TanStack provider that chooses its own ids. Where only a machine can show this, one is created and destroyed again.',
    'If a `defineProvider` machine has the id, and no sandbox appears on it within three minutes, the error is `AlreadyExists`. Destroy it by its id.',
    'Another framework’s sandboxes, and custom machines without `stdin`, store no record. There a `template` is `Unsupported`, and only the machine’s own `create` keeps two rivals apart.',
  ],
  'Provider.list': [
    'A listing starts no machine, and does not count as a use. On the shell machine, `usedAt` counts only callers.',
    'For a stopped Coder workspace or a machine of `defineProvider`, a listing reads a note in the state directory of the caller that created the sandbox. Other callers lack that note. `usedAt` is then the last use or stop that this caller saw.',
  ],
  'Provider.prune': [
    'A sandbox counts as `kept` once it was given `stop`, `close` or `ensure`, or was kept for its changes at disposal. So does one that was opened by `run --keep`, `mcp --id`, the AI SDK, TanStack, or Effect’s `create` or `fork`, and one whose checkout Effect suspended.',
    'Without `includeKept`, a sandbox that holds variables in memory counts as `running`.',
    'Published work counts as read. A sandbox with no checkout stays, as `unread`, if its files are too large to save.',
    'A sandbox in a stopped Coder workspace, or from `defineProvider`, is `unknown`. `force` removes it, unless its age cannot be read.',
    'A stopped sandbox is started for a moment, to check for changes. A `resume` that comes before the removal wins, and a later one gets `NotFound`. The same holds for `sandbay rm` without `--force`.',
    'Leftovers must also be a minute old. They are the store’s `.new-*` and `.old-*` directories and, on this machine, half-made copies and dead sockets. Those inside a Coder workspace are left.',
    'Pruning starts no Coder workspace, and deletes only one that was created for the sandbox.',
  ],
  'Sandbox.exec': [
    '`onOutput` hears whole characters. A slow listener in time pauses the command. It hears nothing once the call has returned, which a time limit or an abort can bring about before it has caught up.',
    'With no terminal, `EDITOR`, `VISUAL` and `GIT_EDITOR` name a command that prints a notice and leaves the file as it is. `PAGER` and `GIT_PAGER` are `cat`. If your `env` sets an editor, Sandbay sets none, and the same holds for a pager. `spawn` does likewise.',
    'A `command` can be longer than the system allows for one argument. It must fit the system’s limit on all arguments together, which is usually 2 MiB on Linux.',
  ],
  'Sandbox.spawn': [
    'A `key` is on disk before its process starts, so it holds across rivals, crashes, stops and power cuts, and after the output has been cleared.',
    'A repeat must have the same `command` or `argv`, `cwd`, `stdin` and `timeoutMs`, or it is `AlreadyExists`. A hash of these is stored. Variables are not compared, so a token can change. Approvals judge a repeat like any other call.',
    'The `wait` of a lost process is `Failed`, with `details.outcome` set to `lost`.',
    'A command that cannot start leaves its key free, as does a `stdin` that breaks off or is too large. Where the key cannot be stored, nothing starts.',
    'Forks and snapshots get neither keys nor logs.',
  ],
  'Sandbox.attach': [
    'Offsets count bytes. A larger offset in the answer means that the bytes between are gone.',
    'A stream whose reader falls behind the log fails with `LimitExceeded`. Attach again for the rest.',
    'On a full disk the process runs on. Only its last 1 MiB can be read, and only while it runs.',
  ],
  'Sandbox.stop': [
    'Processes get `SIGTERM`, and `SIGKILL` 2 seconds later.',
    'A process is proven to be the sandbox’s if it started with the sandbox’s mark. So is one that descends from a proven process, or is in a session whose eldest process is proven.',
    'The host that started a command also knows its process session and, on Linux, its output pipes. Once that host has been killed, a process can escape by clearing its environment and losing its parent.',
    'A proven process of another user makes the call fail with `PermissionDenied`, which gives its pid.',
    'macOS hides the variables of its own programs. There each command also inherits its mark as the name of an open file, on descriptor 7, which `lsof` shows. Process groups take the place of sessions. A program of Apple’s escapes if it has lost that file, its parent and its group. This was run only on Linux, with the variables hidden.',
    'Output that has reached the caller stays readable. If more was waiting, the stream then fails with `Closed`.',
  ],
  Labels: [
    'A key has letters, digits, `-`, `_` and `.`, and starts and ends with a letter or digit. A value has no control characters.',
    'A sandbox that starts from a snapshot has the labels of its own `create`.',
  ],
  Capabilities: [
    'The shell machine lacks `detach`, `watch`, `openFiles` and `terminals`. It has `ports` and `reverseTunnels` only where its transport carries TCP. The rest of this list is about that machine.',
    'Commands also get the variables that the machine’s shell starts with, and a name must be one that sh can set. Without stdin, values pass through a private file, which is removed before the command starts. With neither stdin nor file writes, `env` is `Unsupported`.',
    'A shell gives the same status for a signal and for an exit with 128 + its number. So `exit 130`, `exit 141`, and such an exit in answer to a kill, read as `signaled`. Signals are named by the caller’s numbering.',
    'While more than 1 MiB of a process’s standard error is unread, `wait` waits too. Without stdin, written input is kept in files until it is read.',
    'Where the transport caps its processes, commands queue for all but two of the slots. Those two are kept for file calls and kills.',
    '`stat` gives no `birthtimeMs`, and BusyBox sets times in whole seconds. `writeFile` with `expected` needs `sha256sum` or `shasum`. `rename` onto an empty directory takes two steps.',
  ],
};

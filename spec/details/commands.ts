import type { Details } from '../schema.ts';

export const commandDetails: Details = {
  Approvals: [
    'A script is parsed as bash, by [unbash](https://github.com/webpro-nl/unbash). Rules reach pipelines, lists, loops, functions, substitutions and here-documents. An `argv` is one simple command.',
    'A wrapper and the command inside it are both judged. The wrappers are Bourne shells, `eval`, `trap`, `env`, `command`, `builtin`, `exec`, `sudo`, `doas`, `nice`, `ionice`, `nohup`, `setsid`, `stdbuf`, `time`, `timeout`, `busybox`, `xargs` and `find -exec`.',
    'A computed word asks if it could complete an `ask` or `deny` prefix, or be an option of `rm`, as in `git $ACTION` or `rm $FLAGS dist`.',
    'A wrapper’s option or a shell that Sandbay does not read asks, such as `env -S`, `su`, `fish` or `alias`.',
    'A terminal’s `command` is read only if its `shell` is sh, bash, dash, ash, ksh, mksh or zsh. With fish, csh, tcsh, nu or pwsh it asks, and any other shell counts as a plain program.',
  ],
  ApprovalRule: [
    'A prefix matches whole words after unquoting. Assignments and redirections are not words. In a list, a word can hold spaces and quotes.',
    'A prefix that could never match as it is meant, such as `touch *` or `curl | sh`, is `InvalidInput`.',
    'An `ask` or `deny` rule also matches another path or version of its program, such as `/usr/bin/pip3 install`, and a subcommand’s other name, such as `npm i` or `git-push`.',
    'It matches options in other places. `git push` matches `git -C app push`, but not `git log push`. `git push --force` matches `git push origin main -uf`.',
    'It matches a git alias where that is defined, a script on a shell’s standard input, and a command behind a runner such as `npx`, `uv run`, `python -m`, `flock` or `watch`.',
    'Such a match gives way only to a rule that names all of the command up to there, such as an `allow` for `git -C docs push`.',
    'Sandbay knows where the subcommand stands for git, gh, npm, pnpm, yarn, bun, cargo, rustup, go, pip, uv, poetry, docker, podman, kubectl, helm, terraform, tofu, aws, gcloud, systemctl, apt and apt-get. It reads an unknown option both with a value and without.',
    'For any other program, a rule matches wherever its words appear in order. `make deploy` matches `make -j 4 build deploy`.',
  ],
  ApprovalDecision: [
    '`details.decision` is `deny` when a rule denied the command, and `none` when there was no resolver or no valid answer.',
  ],
  ApprovalRequest: [
    'A stream on standard input is shown like text if it ends within 1 MiB and a quarter of a second. Of any other stream, the question shows what has arrived, and `acceptForSession` counts as `accept`.',
    'For a `spawn` with an open input, or a terminal, `acceptForSession` covers the next start. The first input of that run is a new question. A declined write sends nothing, and the process goes on.',
    'If the call is aborted or the handle closed, the call returns at once, the request’s `signal` fires, and a late answer is ignored.',
  ],
  SandboxEvent: [
    'With no subscriber, nothing is published or watched. A spawned command’s event ends with its process or its handle.',
    'Denials are watched from when a sandbox is opened, or from its next command if you subscribe later. Watching starts the sandbox’s gateway, and does not keep your process alive.',
  ],
  'Sandbox.startTerminal': [
    '`TERM` is `xterm-256color` unless the call’s `env` sets it.',
    'In its answers to queries, the host says that it has the kitty keyboard protocol. It gives no answer about the clipboard or graphics.',
    'A detached terminal is also a detached process with the same id, which `listProcesses` shows with `terminal: true`.',
  ],
  'Sandbox.attachTerminal': [
    'The host keeps the screen with xterm.js. A reader that falls behind never pauses the command, and gets a new drawing instead.',
    'The host answers the program’s queries, and takes them out of the stream.',
    'Images are not drawn again. A screen of more than 1,000 columns or rows is kept at that size.',
  ],
  'Sandbox.resizeTerminal': ['The program gets one signal for the columns and one for the rows, if both changed.'],
  TerminalOutput: [
    'As in a shell, `exit 130` and death by `SIGINT` look alike. Writing to a finished terminal is `Closed`, and reading it still works.',
  ],
  formatter: [
    'Each write looks at the tools’ root anew, and runs the first formatter that the project uses for the file’s type. The built-in ones follow, in their order.',
    '`prettier` formats JavaScript, TypeScript, JSON, CSS, GraphQL, SCSS, Less, HTML, Vue, Markdown and YAML. It needs `.prettierrc*`, `prettier.config.*`, or `prettier` in `package.json`.',
    '`biome` formats JavaScript, TypeScript, JSON, CSS and GraphQL. It needs `biome.json` or `biome.jsonc`.',
    '`oxfmt` formats the same files as `prettier`. It needs `.oxfmtrc*`, `oxfmt.config.*`, or `oxfmt` in `devDependencies`.',
    '`ruff` formats `.py` and `.pyi`. It needs `ruff.toml`, `.ruff.toml`, or `[tool.ruff]` in `pyproject.toml`.',
    '`gofmt` needs `go.mod`. `rustfmt` needs `Cargo.toml`, which also gives the edition.',
    'A formatter that works in place, as Biome does, has its file put back after a failure or an abort. That needs the connection to the sandbox. Meanwhile other tool calls wait to write that file, but programs in the sandbox do not.',
    'A formatter that reads `stdin` has its result dropped if the file has changed meanwhile. A result that turns another encoding into UTF-8 is dropped too. Line ends are the formatter’s to choose.',
    'A remembered approval covers a hash of the configuration files from the file’s directory up to the root. A write that changes them always asks, and so does the next. If something else changes them between the question and the run, the formatter is skipped.',
    'The question comes before the tool knows its outcome, so an edit that then finds no match asks too.',
  ],
  boundToolOutput: [
    'Text is cut after a line, or between characters if the first line is too long. An error is cut the same way, and keeps its class and code. In a stream, each value is cut.',
    'Of content parts, the text parts are joined and cut. Images and other parts do not change.',
    'Other data becomes a string, the start of its JSON, whatever the tool’s type says.',
    'Data with an `outputSchema`, bytes or images keeps its shape. Each long string is cut, so the whole can pass the limits. With `toModelOutput`, only what that gives is cut.',
    'Without `sandbox` or `checkout`, nothing is saved. If saving fails, the note says why and the call succeeds. A bad option throws `InvalidInput` at once.',
    'The directory ignores itself in git. `read_file` and `grep` show only the start of a long line, so output that is one huge line takes `bash` to read.',
  ],
};

import type { Details } from '../schema.ts';

export const toolDetails: Details = {
  codingTools: [
    'It does no I/O. Each tool has a `name`, a `description`, an `inputSchema` in JSON Schema, the hints `readOnly` and `destructive`, and `execute(input, { signal })`, which checks its input.',
    'Over a checkout that is suspended or closed, the tools that are not read-only fail with `Closed`. The `changes` tool does not count as [reading the changes](workspaces.md#unread-changes), so the work stays protected.',
    'A failure reaches the model as a tool error in the AI SDK, as `{ error }` in TanStack AI, and as `{ code, message }` in Effect. The converters take `bound`, with the options of `boundToolOutput`. They also take any list of Sandbay’s tools, whose names and inputs are then not typed.',
    'A result holds up to 2,000 lines and 50 KiB before hooks add to it, and a note says how to go on. `bash` keeps the start and the end of each output. If a command fails on a connection that the network policy reset, it names the server.',
    '`read_file` cuts a line at 2,000 characters. Only the page and the file’s first 8 KiB leave the sandbox. With no hooks, it takes two round trips, and `edit_file` takes three.',
    'A path that starts with `~/` is refused, and so is a link that leads out of the root or to nothing. `patch` can delete such a link. A running command can still swap a directory for a link between the check and the write.',
    'A write replaces the file, so its other hard links keep the old content. A file under edit can have up to 16 MiB.',
    'With mixed line ends, a new line ends like the one that it replaces, or like its neighbour. `edit_file` and `patch` keep a missing final newline. To give a file another form, the model can delete it and write it anew.',
    'In an encoding such as Shift-JIS, GBK, Big5 or ISO 2022, a match that may be a part of a character is refused. So is a file with a NUL in its first 8 KiB, or with only CR as its line end.',
    'Text that occurs twice fails with the line numbers. In a patch, a change with a line after its `@@` takes the first place from that line on. Spaces at the ends of lines are ignored when nothing matches exactly.',
    'A patch is checked in full before its first write, and never adds or moves a file over another. After a failed write or an abort it undoes its work, but keeps and names the files that others have written since. If the connection or the caller dies, a deleted file is still in its directory as `.sandbay-*.tmp`.',
    'A write that others keep overtaking gives `Unavailable` after a minute. Your own code can write in the same way with the `expected` option of `writeFile`. A program in the sandbox does not take turns, so it can lose a write that it makes between the comparison and the rename, or through a descriptor that it opened earlier.',
    'Searches read the `.gitignore` files from the root down, with or without a repository, and skip `.git` and `.sandbay`. A file counts as tracked if the root’s repository or one of its submodules has it. They need no approval. With ripgrep, the number of round trips does not grow with the tree’s depth. Without it, each level takes one or two.',
    '`grep` takes `\\d`, `\\w`, `\\s`, `\\b` and `(?:…)`, and refuses inline flags. `\\<` and `\\>` match the edge of a word, or that character. It gives up to 500 lines from 200 files, and cuts a line at 500 characters. A file with a NUL in its first KiB counts as binary.',
    '`grep` names the files in UTF-16, and shows none of their lines. Where ripgrep finds a match, it can leave out those that have none, and those in UTF-32.',
    'Which characters beyond ASCII are letters depends on the program. GNU grep can refuse a range of more than 256 such characters. A grep that takes each byte for a character, as BusyBox’s can, is named in the result.',
  ],
  ToolHooks: [
    '`afterRead` runs under the path’s lock. `beforeWrite` runs for each path that a call would write or remove, before any lock or write, and a refusal fails the whole call with `Declined`. `afterWrite` runs after the call’s last write, under all of its locks.',
    'An abort stops waiting for a hook. Neither that nor a hook that throws undoes a write that `afterWrite` follows.',
    'Reads and writes of one path take turns, across all toolsets on one sandbox handle. A hook can call the tools on the paths that its call holds. For a path that another call holds it gets `Unavailable`, so calls cannot deadlock.',
  ],
};

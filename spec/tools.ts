import Type, { type TProperties } from 'typebox';
import { limits } from './limits.ts';
import { type Constructor, callback, field, handle, named, optional, Signal, shape } from './schema.ts';
import { Env, Name, Path, Positive, Timeout } from './values.ts';

/** A tool that a model calls. Its descriptions are written for the model. */
export interface ToolSpec {
  description: string;
  input: TProperties;
  /** Whether it only looks, or may overwrite and remove things. */
  effect: 'readOnly' | 'destructive';
  /** It is not offered over a bare sandbox. */
  needsCheckout?: true;
}

const file = field(Path, 'The file, relative to the project root or absolute.');
const job = field(Positive, 'The number that bash gave when it started the job.');
const glob = optional(
  Name,
  'Only files that match this glob, such as "*.ts" (at any depth) or "src/*.{ts,tsx}" (relative to path). ** crosses directories.',
);

export const tools: Record<string, ToolSpec> = {
  read_file: {
    description:
      'Read a text file. Each line comes after its number and a tab, which are not part of the file. A long file comes one page at a time, and the result says how to go on.',
    effect: 'readOnly',
    input: {
      path: file,
      offset: optional(Positive, 'The first line to read. Default: 1.'),
      limit: optional(Positive, 'The most lines to read. Default: a full page.'),
    },
  },
  write_file: {
    description:
      'Create a file, with any missing directories, or replace all of its content. To change part of a file, use edit_file.',
    effect: 'destructive',
    input: {
      path: file,
      content: field(
        Type.String(),
        'The whole content. A file that exists keeps its line endings and byte order mark.',
      ),
    },
  },
  edit_file: {
    description:
      'Replace exact text in a file. old_string must occur once, unless replace_all is set. Copy it from read_file, with its indentation and without the line numbers. Write line breaks as \\n: the file keeps its own line endings.',
    effect: 'destructive',
    input: {
      path: file,
      old_string: field(Name, 'The text to replace, with enough around it to be unique.'),
      new_string: field(Type.String(), 'The text to put in its place.'),
      replace_all: optional(Type.Boolean(), 'Replace every occurrence. Default: false.'),
    },
  },
  patch: {
    description: `Add, change, move and delete several files at once. Either all of it applies or none does. The format:

*** Begin Patch
*** Add File: docs/new.md
+each line of the new file
*** Update File: src/old.ts
*** Move to: src/new.ts
@@ function total() {
 a line that stays
-a line to remove
+a line to add
*** Delete File: src/unused.ts
*** End Patch

"Move to" is optional. Start each change with @@, in the order of the file, and give about three unchanged lines around it. If those occur more than once, put an earlier line, such as the head of the function, after the @@. "*** End of File" after a change ties it to the end.`,
    effect: 'destructive',
    input: { patch: field(Name, 'The patch, from "*** Begin Patch" to "*** End Patch".') },
  },
  list_files: {
    description:
      'List the files in a directory and all below it, sorted by path. What .gitignore names is left out, unless git tracks it or path leads into it.',
    effect: 'readOnly',
    input: { path: optional(Path, 'The directory. Default: the project root.'), glob },
  },
  grep: {
    description:
      'Search the content of files, and get path:line:text for each matching line. A binary file that matches is only named, and UTF-16 files are not searched. What .gitignore names is left out, unless git tracks it or path leads into it.',
    effect: 'readOnly',
    input: {
      pattern: field(
        Name,
        'An extended regular expression for one line, such as "(get|set)Name\\(", without lookaround, backreferences or inline flags.',
      ),
      path: optional(Path, 'The directory or file to search. Default: the project root.'),
      glob,
      literal: optional(Type.Boolean(), 'Take pattern as plain text. Default: false.'),
      ignore_case: optional(Type.Boolean(), 'Match either letter case. Default: false.'),
      context: optional(Type.Integer({ minimum: 0, maximum: 20 }), 'Lines to show around each match. Default: 0.'),
    },
  },
  bash: {
    description:
      'Run a shell command, and get its output and exit code. Each call starts a new shell in the project root, with no input. Long output keeps its start and its end. Start servers and watchers with background.',
    effect: 'destructive',
    input: {
      command: field(Name, 'The command.'),
      timeout_ms: optional(Positive, 'When to end it and all that it started, in milliseconds.'),
      background: optional(
        Type.Boolean(),
        'Return at once with a job number, for bash_output and bash_kill. The job has no time limit unless you give one.',
      ),
      escalate: optional(
        Type.Boolean(),
        'Ask the user to let it run outside the sandbox. Only for a command that the sandbox has blocked.',
      ),
    },
  },
  bash_output: {
    description: 'Get what a background job has printed since you last asked, and whether it still runs.',
    effect: 'readOnly',
    input: {
      job,
      wait_ms: optional(
        Type.Integer({ minimum: 0, maximum: 60_000 }),
        'How long to wait for the job to end first, in milliseconds. Default: 0.',
      ),
    },
  },
  bash_kill: {
    description: 'End a background job and all that it started, and get its last output.',
    effect: 'destructive',
    input: { job },
  },
  changes: {
    needsCheckout: true,
    description: 'Show all that has changed since the checkout was made, committed or not, as a git diff.',
    effect: 'readOnly',
    input: { path: optional(Path, 'Only the changes to this file or directory. Default: all.') },
  },
};

const ToolContext = named(
  'ToolContext',
  'One call of a tool. Every hook of that call gets the same object.',
  shape({
    sandbox: field(handle('Sandbox'), 'Where the files are.'),
    root: field(Type.String(), 'The tools’ root, absolute and with links resolved.'),
    tool: field(Type.String(), 'The name of the tool.'),
    paths: field(Type.Array(Type.String()), 'All that the call writes or removes. Empty for a read.'),
    signal: field(Signal, 'Fires when the call is aborted.'),
  }),
);

const hook = (answer: string) =>
  callback(`(path: string, context: ToolContext) => ${answer} | void | PromiseLike<${answer} | void>`, ToolContext);

const ToolHooks = named(
  'ToolHooks',
  'Code that runs around the file tools. `path` is absolute, with links resolved. A hook that throws fails the call.',
  shape({
    afterRead: optional(hook('string'), 'Runs after `read_file`, under the path’s lock. Its text joins the result.'),
    beforeWrite: optional(
      hook('{ readonly refuse: string }'),
      'Runs for each path that a call would write or remove, before any lock or write. `refuse` fails the whole call.',
    ),
    afterWrite: optional(
      hook('string'),
      'Runs for each file that a call wrote, after its last write and under its locks. Its text joins the result.',
    ),
  }),
);

export const toolConstructors: Record<string, Constructor> = {
  codingTools: {
    description: 'The [tools](#tools) of a coding agent, over a sandbox or a checkout.',
    options: named(
      'CodingToolsOptions',
      'The options of `codingTools`. It takes exactly one of `sandbox` and `checkout`.',
      shape(
        {
          sandbox: optional(handle('Sandbox'), 'The sandbox to work in.'),
          checkout: optional(handle('Checkout | RepositoryCheckout'), 'The checkout to work in. It adds `changes`.'),
          root: optional(
            Path,
            'Where file tools stay and commands start. Default, and what it is relative to: the checkout’s directory or the sandbox’s root.',
          ),
          hooks: optional(Type.Union([ToolHooks, Type.Array(ToolHooks)]), 'Hooks, which run in the order given.'),
          timeoutMs: optional(Timeout, 'The time limit of a command for which the model gives none. Default: 2 min.'),
          maxTimeoutMs: optional(
            Timeout,
            `The longest that the model can wait for a command. Default: ${limits.toolCommandMs / 60_000} min, or \`timeoutMs\` if that is more.`,
          ),
          env: optional(Env, 'Variables for the commands of `bash`, on top of the sandbox’s.'),
          escalation: optional(
            Type.Boolean(),
            'Let `bash` ask the approval resolver to run outside the jail, where there is one. Default: false.',
          ),
        },
        ['sandbox', 'checkout'],
      ),
    ),
  },
};

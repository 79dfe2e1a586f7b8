import Type from 'typebox';
import { type Constructor, callback, field, handle, named, optional, shape } from './schema.ts';
import { Name, Path, Positive, Timeout } from './values.ts';

const FormatterProject = named(
  'FormatterProject',
  'What a formatter’s `when` decides by.',
  shape({
    sandbox: field(handle('Sandbox'), 'Where the project is.'),
    root: field(Type.String(), 'The tools’ root.'),
    files: field(Type.Array(Type.String()), 'The names in `root`.'),
  }),
);

const Formatter = named(
  'Formatter',
  'A formatter of your own.',
  shape({
    name: field(Name, 'What events, questions and results call it.'),
    extensions: field(
      Type.Array(Type.String({ pattern: '^\\.[^/\\0*]+$', expected: 'an ending with its dot, such as ".toml"' }), {
        minItems: 1,
      }),
      'The endings of the files that it formats, in either letter case.',
    ),
    command: field(
      callback('(file: string) => readonly string[]'),
      'Gives the program and its arguments for an absolute path. They run in the root, without a shell.',
    ),
    stdin: optional(
      Type.Boolean(),
      'It reads the content from standard input and prints the result. Default: it rewrites the file.',
    ),
    when: optional(
      callback('(project: FormatterProject) => boolean | PromiseLike<boolean>', FormatterProject),
      'Whether the project uses it. Default: always.',
    ),
    configFiles: optional(
      Type.Array(Path),
      'Its configuration, relative to each directory from the root to the file. A remembered approval lapses when these change.',
    ),
  }),
);

const FormatEvent = named(
  'FormatEvent',
  'What became of a written file.',
  shape({
    type: field(Type.Enum(['rewrote', 'failed', 'skipped']), '`skipped` means that approvals held the formatter back.'),
    path: field(Type.String(), 'The file’s absolute path.'),
    formatter: field(Type.String(), 'The formatter’s name.'),
    message: field(Type.String(), 'What the model is told, with control characters escaped.'),
  }),
);

export const toolExtraConstructors: Record<string, Constructor> = {
  formatter: {
    description: 'Hooks for `codingTools` that format each written file. See [formatting](formatting.md).',
    options: named(
      'FormatterOptions',
      'The options of `formatter`.',
      shape({
        formatters: optional(Type.Array(Formatter), 'Your own, which come before the built-in ones.'),
        builtins: optional(Type.Boolean(), 'Whether to use the built-in formatters. Default: true.'),
        timeoutMs: optional(Timeout, 'The time limit of each run. Default: 20 s.'),
        onEvent: optional(
          callback('(event: FormatEvent) => unknown', FormatEvent),
          'Hears of rewrites and failures. It is not awaited, and what it throws is ignored.',
        ),
      }),
    ),
  },
  boundToolOutput: {
    description:
      'Takes tools, then options, and gives the tools with [bounded results](formatting.md#shorten-long-results).',
    options: named(
      'BoundToolOutputOptions',
      'The options of `boundToolOutput`. With neither `sandbox` nor `checkout`, what is cut is not saved.',
      shape({
        sandbox: optional(handle('Sandbox'), 'The sandbox to save full outputs in.'),
        checkout: optional(handle('Checkout | RepositoryCheckout'), 'The checkout to save them in, as local files.'),
        root: optional(
          Path,
          'The root of the `read_file` that will read them. Default: that of any `codingTools` among the tools, or else as for `codingTools`.',
        ),
        directory: optional(Path, 'Where to save them, inside the root. Default: `.sandbay/tool-output`.'),
        maxLines: optional(Positive, 'The most lines to keep, besides the note. Default: 2000.'),
        maxBytes: optional(Positive, 'The most bytes to keep, besides the note. Default: 50 KiB.'),
        retentionDays: optional(Positive, 'How long a saved output stays. Default: 7.'),
      }),
    ),
  },
};

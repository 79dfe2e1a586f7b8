// Generated from spec/tools.ts by `npm run generate`. Do not edit.

import type { ToolDefinition } from '../types.ts';
import * as checks from '../../support/generated/checks.ts';
import type * as types from '../../support/generated/types.ts';

export const readFile: ToolDefinition<types.ReadFileToolInput> = {
  name: 'read_file',
  description:
    'Read a text file. Each line comes after its number and a tab, which are not part of the file. A long file comes one page at a time, and the result says how to go on.',
  inputSchema: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'The file, relative to the project root or absolute.' },
      offset: { type: 'integer', description: 'The first line to read. Default: 1.', minimum: 1 },
      limit: { type: 'integer', description: 'The most lines to read. Default: a full page.', minimum: 1 },
    },
    required: ['path'],
    additionalProperties: false,
  },
  readOnly: true,
  destructive: false,
  check: checks.readFileToolInput,
};

export const writeFile: ToolDefinition<types.WriteFileToolInput> = {
  name: 'write_file',
  description:
    'Create a file, with any missing directories, or replace all of its content. To change part of a file, use edit_file.',
  inputSchema: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'The file, relative to the project root or absolute.' },
      content: {
        type: 'string',
        description: 'The whole content. A file that exists keeps its line endings and byte order mark.',
      },
    },
    required: ['path', 'content'],
    additionalProperties: false,
  },
  readOnly: false,
  destructive: true,
  check: checks.writeFileToolInput,
};

export const editFile: ToolDefinition<types.EditFileToolInput> = {
  name: 'edit_file',
  description:
    'Replace exact text in a file. old_string must occur once, unless replace_all is set. Copy it from read_file, with its indentation and without the line numbers. Write line breaks as \\n: the file keeps its own line endings.',
  inputSchema: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'The file, relative to the project root or absolute.' },
      old_string: { type: 'string', description: 'The text to replace, with enough around it to be unique.' },
      new_string: { type: 'string', description: 'The text to put in its place.' },
      replace_all: { type: 'boolean', description: 'Replace every occurrence. Default: false.' },
    },
    required: ['path', 'old_string', 'new_string'],
    additionalProperties: false,
  },
  readOnly: false,
  destructive: true,
  check: checks.editFileToolInput,
};

export const patch: ToolDefinition<types.PatchToolInput> = {
  name: 'patch',
  description:
    'Add, change, move and delete several files at once. Either all of it applies or none does. The format:\n\n*** Begin Patch\n*** Add File: docs/new.md\n+each line of the new file\n*** Update File: src/old.ts\n*** Move to: src/new.ts\n@@ function total() {\n a line that stays\n-a line to remove\n+a line to add\n*** Delete File: src/unused.ts\n*** End Patch\n\n"Move to" is optional. Start each change with @@, in the order of the file, and give about three unchanged lines around it. If those occur more than once, put an earlier line, such as the head of the function, after the @@. "*** End of File" after a change ties it to the end.',
  inputSchema: {
    type: 'object',
    properties: { patch: { type: 'string', description: 'The patch, from "*** Begin Patch" to "*** End Patch".' } },
    required: ['patch'],
    additionalProperties: false,
  },
  readOnly: false,
  destructive: true,
  check: checks.patchToolInput,
};

export const listFiles: ToolDefinition<types.ListFilesToolInput> = {
  name: 'list_files',
  description:
    'List the files in a directory and all below it, sorted by path. What .gitignore names is left out, unless git tracks it or path leads into it.',
  inputSchema: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'The directory. Default: the project root.' },
      glob: {
        type: 'string',
        description:
          'Only files that match this glob, such as "*.ts" (at any depth) or "src/*.{ts,tsx}" (relative to path). ** crosses directories.',
      },
    },
    required: [],
    additionalProperties: false,
  },
  readOnly: true,
  destructive: false,
  check: checks.listFilesToolInput,
};

export const grep: ToolDefinition<types.GrepToolInput> = {
  name: 'grep',
  description:
    'Search the content of files, and get path:line:text for each matching line. A binary file that matches is only named, and UTF-16 files are not searched. What .gitignore names is left out, unless git tracks it or path leads into it.',
  inputSchema: {
    type: 'object',
    properties: {
      pattern: {
        type: 'string',
        description:
          'An extended regular expression for one line, such as "(get|set)Name\\(", without lookaround, backreferences or inline flags.',
      },
      path: { type: 'string', description: 'The directory or file to search. Default: the project root.' },
      glob: {
        type: 'string',
        description:
          'Only files that match this glob, such as "*.ts" (at any depth) or "src/*.{ts,tsx}" (relative to path). ** crosses directories.',
      },
      literal: { type: 'boolean', description: 'Take pattern as plain text. Default: false.' },
      ignore_case: { type: 'boolean', description: 'Match either letter case. Default: false.' },
      context: {
        type: 'integer',
        description: 'Lines to show around each match. Default: 0.',
        minimum: 0,
        maximum: 20,
      },
    },
    required: ['pattern'],
    additionalProperties: false,
  },
  readOnly: true,
  destructive: false,
  check: checks.grepToolInput,
};

export const bash: ToolDefinition<types.BashToolInput> = {
  name: 'bash',
  description:
    'Run a shell command, and get its output and exit code. Each call starts a new shell in the project root, with no input. Long output keeps its start and its end. Start servers and watchers with background.',
  inputSchema: {
    type: 'object',
    properties: {
      command: { type: 'string', description: 'The command.' },
      timeout_ms: {
        type: 'integer',
        description: 'When to end it and all that it started, in milliseconds.',
        minimum: 1,
      },
      background: {
        type: 'boolean',
        description:
          'Return at once with a job number, for bash_output and bash_kill. The job has no time limit unless you give one.',
      },
      escalate: {
        type: 'boolean',
        description: 'Ask the user to let it run outside the sandbox. Only for a command that the sandbox has blocked.',
      },
    },
    required: ['command'],
    additionalProperties: false,
  },
  readOnly: false,
  destructive: true,
  check: checks.bashToolInput,
};

export const bashOutput: ToolDefinition<types.BashOutputToolInput> = {
  name: 'bash_output',
  description: 'Get what a background job has printed since you last asked, and whether it still runs.',
  inputSchema: {
    type: 'object',
    properties: {
      job: { type: 'integer', description: 'The number that bash gave when it started the job.', minimum: 1 },
      wait_ms: {
        type: 'integer',
        description: 'How long to wait for the job to end first, in milliseconds. Default: 0.',
        minimum: 0,
        maximum: 60000,
      },
    },
    required: ['job'],
    additionalProperties: false,
  },
  readOnly: true,
  destructive: false,
  check: checks.bashOutputToolInput,
};

export const bashKill: ToolDefinition<types.BashKillToolInput> = {
  name: 'bash_kill',
  description: 'End a background job and all that it started, and get its last output.',
  inputSchema: {
    type: 'object',
    properties: {
      job: { type: 'integer', description: 'The number that bash gave when it started the job.', minimum: 1 },
    },
    required: ['job'],
    additionalProperties: false,
  },
  readOnly: false,
  destructive: true,
  check: checks.bashKillToolInput,
};

export const changes: ToolDefinition<types.ChangesToolInput> = {
  name: 'changes',
  description: 'Show all that has changed since the checkout was made, committed or not, as a git diff.',
  inputSchema: {
    type: 'object',
    properties: { path: { type: 'string', description: 'Only the changes to this file or directory. Default: all.' } },
    required: [],
    additionalProperties: false,
  },
  readOnly: true,
  destructive: false,
  check: checks.changesToolInput,
};

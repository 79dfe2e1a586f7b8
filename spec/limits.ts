const MiB = 1024 * 1024;

export const limits = {
  frameBytes: 16 * MiB,
  wholeFileBytes: 256 * MiB,
  pageBytes: 64 * 1024,
  defaultOutputBytes: 16 * MiB,
  outputBytes: 128 * MiB,
  replayBytes: MiB,
  processes: 1024,
  finishedProcesses: 64,
  uncollectedExitMs: 10 * 60_000,
  terminals: 64,
  finishedTerminals: 64,
  terminalTokens: 250_000,
  terminalSnapshotBytes: 120_000,
  tunnelConnections: 1024,
  openFiles: 512,
  pendingEvents: 16_384,
  denials: 1000,
  abandonedSetupMs: 15_000,
} as const;

export const limitDescriptions: Record<keyof typeof limits, string> = {
  frameBytes: 'One call’s options, or one answer such as a directory listing. File content and output do not count.',
  wholeFileBytes: 'One `readFile`. `readStream` and `writeFile` have no limit.',
  pageBytes: 'Where a page of `readLines` ends, and where one line is cut.',
  defaultOutputBytes: 'What `exec` keeps of each output stream by default. Past it, the head and the tail are kept.',
  outputBytes: 'The largest `maxOutputBytes`.',
  replayBytes: 'What is kept of each output stream of a spawned process, for `attach`.',
  processes: 'Commands running at once in one sandbox. Their children do not count.',
  finishedProcesses: 'Finished detached processes that can still be listed and attached to. The oldest goes first.',
  uncollectedExitMs:
    'How long an otherwise idle sandbox keeps the result of a detached process that no caller saw end.',
  terminals: 'Terminals running at once in one sandbox.',
  finishedTerminals: 'Finished terminals that one handle can still list and read. The first to end goes first.',
  terminalTokens: 'The largest `maxOutputTokens`.',
  terminalSnapshotBytes: 'The output that `snapshotTerminal` returns.',
  tunnelConnections: 'Open connections through one reverse tunnel. Further ones wait.',
  openFiles: 'Files that one handle of a sandbox holds open with `openFile`.',
  pendingEvents: 'Unread events of one `watch` or `watchDenials`. Past it, the stream fails.',
  denials: 'Entries that `listDenials` keeps. The one seen longest ago goes first.',
  abandonedSetupMs: 'How long `open` waits for a sign of life from another caller that is setting the same session up.',
};

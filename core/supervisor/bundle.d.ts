// bundle.js is not committed: scripts/build-host.ts makes it from program/main.ts.

/** The supervisor, less the programs that `supervisorFile` adds. */
export const source: string;

/** The start of the whole file's SHA-256, in hex. */
export const hash: string;

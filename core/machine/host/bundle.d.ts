// bundle.js is not committed: scripts/build-host.ts makes it from program/main.ts.

/** The host, as one CommonJS file for Node 18 or later. */
export const source: string;

/** The start of the source's SHA-256, in hex. */
export const hash: string;

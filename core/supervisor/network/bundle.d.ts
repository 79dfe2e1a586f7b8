// bundle.js is not committed: scripts/build-host.ts makes it from program/main.ts.

/** The gateway, as one CommonJS file. */
export const source: string;

/** The start of the source's SHA-256, in hex. */
export const hash: string;

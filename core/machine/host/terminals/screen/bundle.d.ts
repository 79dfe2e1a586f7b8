// bundle.js is not committed: scripts/build-host.ts makes it from program/main.ts.

/** The screen and xterm.js as one CommonJS file, compressed with gzip, in base64. */
export const source: string;

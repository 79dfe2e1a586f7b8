/** The account's directory for what needs a short path. */
export const runtimeOf = (uid: string): string => `/tmp/sandbay-${uid}`;

/** A socket's path has about 104 bytes, and programs add up to 48 to their `TMPDIR`. */
export const fitsSocket = (tmp: string): boolean => Buffer.byteLength(tmp) <= 56;

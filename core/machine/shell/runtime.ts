/** The account's directory for what needs a short path. */
export const runtimeOf = (uid: string): string => `/tmp/sandbay-${uid}`;

/** Sets `$runtime` to that directory, and fails unless nobody else can write there. */
export const enterRuntime = `runtime=${runtimeOf('$(id -u)')}
{ [ -d "$runtime" ] || mkdir -m 700 "$runtime" || [ -d "$runtime" ]; } && [ -O "$runtime" ] &&
  case $(ls -ld "$runtime") in drwx--[-S]---*) ;; *) false ;; esac ||
  { echo "$runtime must be a directory of the account's own with mode 0700" >&2; false; }`;

/** A socket's path has about 104 bytes, and programs add up to 48 to their `TMPDIR`. */
export const fitsSocket = (tmp: string): boolean => Buffer.byteLength(tmp) <= 56;

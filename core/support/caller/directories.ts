import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Replaces a leading `~` with the home of this process's account. */
export const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());

const ownDirectory = (chosen: string | undefined, inHome: string): string =>
  join(chosen && isAbsolute(chosen) ? chosen : join(homedir(), inHome), 'sandbay');

/** Where Sandbay keeps things on the caller's side, unless it is told otherwise. */
export const stateDirectory = (): string => ownDirectory(process.env.XDG_STATE_HOME, '.local/state');

/** Where it keeps what proves the user's consent. No jail may write there. */
export const trustDirectory = (): string => join(stateDirectory(), 'trust');

/** Where it keeps what it fetched from git servers. */
export const cacheDirectory = (): string => join(ownDirectory(process.env.XDG_CACHE_HOME, '.cache'), 'repositories-v1');

import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Where Sandbay keeps things on the caller's side, unless it is told otherwise. */
export function stateDirectory(): string {
  const base = process.env.XDG_STATE_HOME ?? '';
  return join(isAbsolute(base) ? base : join(homedir(), '.local', 'state'), 'sandbay');
}

import { constants } from 'node:os';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type KillOptions, markerName } from '../host/processes/tree.ts';
import { newToken } from './channel/records.ts';
import sweep from './sweep.sh.ts';

/** For sweep.sh. Without a `value`, every process that has the variable is meant. */
export function sweepArguments(marker: string, value = '', options: KillOptions = {}): string[] {
  const { killSignal = 'SIGTERM', graceMs = 2000, graceAfterExit } = options;
  if (!Object.hasOwn(constants.signals, killSignal)) {
    throw new SandboxError('InvalidInput', `\`killSignal\` must be a signal of this system, but got "${killSignal}".`);
  }
  // An empty or loose pattern would prove nothing.
  if (!/^SANDBAY_\w+$/.test(marker) || !/^\w*$/.test(value)) {
    throw new SandboxError('InvalidInput', `"${marker}" is not the name of a sandbox’s mark.`);
  }
  return [`${marker}=${value}`, killSignal.slice(3), String(Math.ceil(graceMs / 100)), graceAfterExit ? '1' : ''];
}

export const sweepArgv = (marker: string): string[] => ['sh', '-c', sweep, 'sandbay', ...sweepArguments(marker)];

/** The name of a variable that marks a process and all that it starts. */
export const newMarker = (): string => markerName(newToken());

import { statSync } from 'node:fs';
import { stampedAt } from '../../machine/host/program/use.ts';
import type { HostSettings } from '../../support/generated/types.ts';
import { recordPath } from './record.ts';
import { logsOf, type StoredSandbox } from './store.ts';

/** A jail cannot reach its sandbox's directory. It can reach that of its logs, and cannot put a link in its place. */
const useStampOf = ({ directory, record }: StoredSandbox): string => (record.walls ? logsOf({ directory }) : directory);

/** What a host must know of the sandbox's use. */
export const useSettings = (sandbox: StoredSandbox): Pick<HostSettings, 'useStamp' | 'idleStopMs'> => ({
  useStamp: useStampOf(sandbox),
  idleStopMs: sandbox.record.idleStopMs,
});

/** Callers note their use as the record's time of modification, and hosts as the stamp's. */
export const lastUseBy = (directory: string, stamp?: string): number =>
  Math.max(statSync(recordPath(directory), { throwIfNoEntry: false })?.mtimeMs ?? 0, stamp ? stampedAt(stamp) : 0);

/** What a template left running says nothing of whether its caller is still there. */
export const lastUse = (sandbox: StoredSandbox): number =>
  lastUseBy(sandbox.directory, sandbox.record.prepared ? useStampOf(sandbox) : undefined);

import type { SshOptions } from '../../core/index.ts';
import type { Operation, Plan } from './plan.ts';

/** Milliseconds on a clock that all processes share. */
export const now = (): number => Number(process.hrtime.bigint()) / 1e6;

export interface Order {
  readonly step: Operation | 'prepare' | 'join' | 'recover' | 'release';
  readonly plan: Plan;
  readonly login: SshOptions | undefined;
  /** The first caller, its rival in a race, or the one whose recovery is struck. */
  readonly role: 0 | 1 | 2;
}

/** What a caller has been told. It reports each fact before it goes on, so the journal outlasts it. */
export interface Journal {
  began?: number;
  ended?: number;
  error?: { code: string; message: string };
  /** The version that it last began to write, and the last that was acknowledged. */
  writing?: number;
  written?: number;
  ports?: number[];
  envName?: string;
  secretHost?: string;
  ran?: { outcome: string; exitCode: number; stdout: string };
  patch?: string;
  snapshot?: string;
  /** The tip of a branch, or the base after an update. */
  commit?: string;
  conflicts?: readonly string[];
}

export const succeeded = ({ ended, error }: Journal): boolean => ended !== undefined && error === undefined;

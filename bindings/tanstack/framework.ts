import type { SandboxCapabilities, SandboxFs, SpawnHandle } from '@tanstack/ai-sandbox';

export type {
  SandboxEnv,
  SandboxGit,
  SandboxHandle,
  SandboxPorts,
  SandboxProcess as HandleProcess,
  SandboxProvider,
  SpawnHandle,
} from '@tanstack/ai-sandbox';

export type { WorkspaceBackend } from './backend/contract.ts';

export type SpawnStdin = SpawnHandle['stdin'];

// Releases after 0.2.4 add `lstat` and `killableProcesses`.

/** `mode` includes the type bits. */
export type PathStat =
  { type: 'file'; mode: number; size: number } | { type: 'dir' | 'symlink' | 'other'; mode: number };

export interface HandleFs extends SandboxFs {
  lstat: (path: string) => Promise<PathStat | undefined>;
}

export interface HandleCapabilities extends SandboxCapabilities {
  killableProcesses: boolean;
}

// What the coding tools of `@tanstack/ai-harness` ask of a backend. It is stated here, not imported, so
// that users of the sandbox provider do not need that package. Members that are optional there are all given.

interface Abortable {
  signal?: AbortSignal;
}

interface Surroundings {
  cwd?: string;
  env?: Record<string, string>;
}

export interface BackendStat {
  type: 'file' | 'dir';
  size: number;
  mtimeMs: number;
}

export interface BackendEntry {
  name: string;
  type: 'file' | 'dir' | 'link';
}

export interface BackendPage {
  head: Uint8Array;
  size: number;
  lines: string[];
  total?: number;
}

export interface BackendJob {
  jobId: Promise<string | undefined>;
  wait(): Promise<{ exitCode: number }>;
  kill(): void;
  output(): string;
}

/** Where TanStack's coding tools keep files and run commands. */
export interface WorkspaceBackend {
  shell: 'sh';
  /** The sandbox's working directory, which `workspace.bind` asks for. */
  root: string;
  readFile(path: string, options?: Abortable): Promise<Uint8Array>;
  readLines(path: string, options: Abortable & { offset: number; limit: number }): Promise<BackendPage>;
  writeFile(path: string, data: Uint8Array | string, options?: Abortable): Promise<void>;
  remove(path: string, options?: Abortable): Promise<void>;
  stat(path: string, options?: Abortable): Promise<BackendStat | undefined>;
  realpath(path: string, options?: Abortable): Promise<string | undefined>;
  readdir(path: string, options?: Abortable): Promise<BackendEntry[]>;
  exec(
    command: string,
    options?: Surroundings & Abortable & { timeoutMs?: number; onStart?: (jobId: string) => void },
  ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  spawn(command: string, options?: Surroundings & { onOutput?: (text: string) => void }): BackendJob;
  killJob(jobId: string): Promise<boolean>;
  binding(): { kind: 'sandbox'; provider: string; sandboxId: string };
  close(input: { reason: 'closed' | 'moved' }): Promise<void>;
}

import Type from 'typebox';
import { named, type Operation, optional, shape } from './schema.ts';
import { Count } from './values.ts';

// Below the least of each, a shell in a terminal cannot start. The most is what the kernel takes.
const MemoryMb = Type.Integer({ minimum: 16, maximum: 2 ** 30 });
const Cpus = Type.Number({ minimum: 0.01, maximum: 8192 });
const Processes = Type.Integer({ minimum: 8, maximum: 4_000_000 });

export const ResourceLimits = named(
  'ResourceLimits',
  'The most that all of a sandbox’s commands can take together. One that is left out is not limited.',
  shape({
    memoryMb: optional(
      MemoryMb,
      'Memory in MiB, at least 16, with no swap. Files in `/dev/shm` count. Past it, the largest process is killed.',
    ),
    cpus: optional(Cpus, 'How many cores’ worth of time, at least 0.01. Past it, commands run slower.'),
    processes: optional(
      Processes,
      'Processes and threads, at least 8. Node alone has about 11. Past it, starting another fails.',
    ),
  }),
);

export const outOfMemory = optional(
  Type.Boolean(),
  'True if it failed after `limits.memoryMb` had it killed, or a process that ran beside it.',
);

export const Usage = named(
  'Usage',
  'What a sandbox takes from its machine, with its host. A figure that the provider cannot measure is absent: the shell machine and other packages’ sandboxes give only `diskBytes`, and only when open.',
  shape({
    memoryBytes: optional(
      Count,
      'The memory that its processes hold now, less the cache of files. 0 while it is stopped.',
    ),
    cpuMs: optional(
      Count,
      'The CPU time that they have used since it last started. 0 while it is stopped. Without limits, it misses a process that ended with no parent in the sandbox, and on macOS all that have ended.',
    ),
    diskBytes: optional(
      Count,
      'The disk space of its own files. A directory that it wraps does not count, nor do shared layers or a container’s image.',
    ),
  }),
);

export const usage: Operation = {
  description: 'Measures its memory, CPU time and disk. It takes about as long as `du` does.',
  kind: 'call',
  input: {},
  output: Usage,
};

import type { Command } from '../command.ts';

/** By name, in the order of the help. A command's code is loaded only when it is asked for. */
export const commands: Readonly<Record<string, () => Promise<Command>>> = {
  start: async () => (await import('./start.ts')).start,
  attach: async () => (await import('./attach.ts')).attach,
  logs: async () => (await import('./logs.ts')).logs,
  wait: async () => (await import('./wait.ts')).wait,
  run: async () => (await import('./run.ts')).run,
  try: async () => (await import('./try.ts')).tryCommand,
  exec: async () => (await import('./exec.ts')).exec,
  shell: async () => (await import('./shell.ts')).shell,
  mcp: async () => (await import('./mcp.ts')).mcp,
  init: async () => (await import('./project.ts')).init,
  trust: async () => (await import('./project.ts')).trust,
  ls: async () => (await import('./ls.ts')).ls,
  diff: async () => (await import('./diff.ts')).diff,
  apply: async () => (await import('./apply.ts')).apply,
  allow: async () => (await import('./allow.ts')).allow,
  sync: async () => (await import('./sync.ts')).sync,
  fork: async () => (await import('./fork.ts')).fork,
  stop: async () => (await import('./manage.ts')).stop,
  rm: async () => (await import('./manage.ts')).rm,
  doctor: async () => (await import('./doctor.ts')).doctor,
  conformance: async () => (await import('./conformance.ts')).conformance,
  completion: async () => (await import('./completion.ts')).completion(allCommands),
};

export const findCommand = async (name: string): Promise<Command | undefined> =>
  Object.hasOwn(commands, name) ? commands[name]?.() : undefined;

export const allCommands = (): Promise<Command[]> => Promise.all(Object.values(commands).map((load) => load()));

import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { runtimeDirectory } from '../../machine/host/start/runtime-directory.ts';
import { toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { NativeOptions, Walls } from '../../support/generated/types.ts';
import type { StoredSandbox } from '../store/store.ts';
import { callerCode } from './caller-code.ts';
import { gitPaths, nestedRepositories } from './git-paths.ts';
import { isWithinAny, outermost, realPathOf } from './paths.ts';
import { findSystem, workInSystem } from './system.ts';
import { findToolchains } from './toolchains.ts';

const optionNames = ['readable', 'writable', 'hidden'] as const;

/** The jail has its own of these, and a directory of sandboxes holds their records and sockets. */
const isReserved = (path: string, store: string): boolean =>
  ['/', '/tmp', '/run'].includes(path) ||
  isWithinAny(path, ['/proc', '/dev', '/run/sandbay', runtimeDirectory(), realPathOf(store) ?? store]);

function usable(option: string, path: string, store: string): string {
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch (error) {
    throw toSandboxError(error, `use ${path} in \`${option}\``);
  }
  if (!isReserved(real, store)) return real;
  throw new SandboxError(
    'InvalidInput',
    `\`${option}\` cannot name ${path}: a jail has its own, or must not reach it. Name a narrower path, or another.`,
  );
}

function refuseOverlap(option: string, paths: readonly string[], closed: readonly string[], why: string): void {
  const path = paths.find((each) => isWithinAny(each, closed));
  if (path !== undefined) throw new SandboxError('InvalidInput', `\`${option}\` cannot name ${path}: ${why}.`);
}

/** Settles the walls of a new sandbox. `root` is the real path of the project that it wraps. */
export function planWalls(
  options: NativeOptions,
  root: string | undefined,
  store: string,
  packageFolders: readonly string[],
): Walls {
  const [readable = [], writable = [], hidden = []] = optionNames.map((name) => [
    ...new Set((options[name] ?? []).map((path) => usable(name, path, store))),
  ]);
  const project = root === undefined ? [] : [usable('root', root, store)];
  const opened = writable.filter((path) => isWithinAny(dirname(path), project));
  const nested = project.flatMap(nestedRepositories).filter((path) => !isWithinAny(path, [...opened, ...hidden]));
  const git = outermost(
    [...project, ...nested].flatMap((path) => gitPaths(path, [...project, ...readable, ...writable])),
  );
  refuseOverlap('root', project, hidden, 'it is in `hidden`');
  refuseOverlap('writable', writable, hidden, 'it is in `hidden`');
  refuseOverlap('readable', readable, hidden, 'it is in `hidden`');
  refuseOverlap('writable', writable, git, 'the project’s git directories are always read-only');

  const system = findSystem();
  const toolchains = findToolchains([...project, ...writable, realPathOf(store) ?? store], packageFolders, system);
  const withheld = workInSystem(system.parts);
  const code = project.flatMap((path) => callerCode(path, options.extraCertificates));
  const named = [options.root ?? [], options.readable ?? [], options.writable ?? []]
    .flat()
    .map((path) => resolve(path));
  const links = named.map((path) => [path, realPathOf(path) ?? path]).filter(([path, real]) => path !== real);
  return {
    readable,
    writable,
    hidden,
    git,
    toolchains: toolchains.paths.filter((path) => !isReserved(path, store)),
    links: { ...toolchains.links, ...Object.fromEntries(links) },
    ...(withheld.length > 0 && { withheld }),
    ...(code.length > 0 && { code }),
  };
}

export function wallsOf({ record, directory }: StoredSandbox): Walls {
  if (record.walls !== undefined) return record.walls;
  throw new SandboxError('Failed', `${directory}/sandbox.json is damaged: it has no \`walls\`. Destroy the sandbox.`);
}

export const writablePaths = (sandbox: StoredSandbox): string[] => [
  sandbox.root,
  sandbox.home,
  sandbox.tmp,
  ...wallsOf(sandbox).writable,
];

/** A sandbox keeps the walls that it was made with, so a caller that asks for others must hear of it. */
export function requireSameWalls(sandbox: StoredSandbox, options: NativeOptions): void {
  for (const name of optionNames) {
    const stored = wallsOf(sandbox)[name];
    const asked = options[name]?.map((path) => realPathOf(path) ?? resolve(path));
    if (asked === undefined || String([...new Set(asked)].sort()) === String([...stored].sort())) continue;
    throw new SandboxError(
      'InvalidInput',
      `Sandbox "${sandbox.record.id}" was created with \`${name}\` ${JSON.stringify(stored)}, and keeps its walls. Give the same, leave the option out, or create another sandbox.`,
    );
  }
}

import { constants, lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { identityOf } from '../../machine/host/program/wall-marks.ts';
import { stateDirectory } from '../../support/caller/directories.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { WallMark } from '../../support/generated/types.ts';
import { aliasLinks } from '../copies/aliases.ts';
import { isLayered, mergedDirectory } from '../layers/namespace.ts';
import { GatewayFiles } from '../network/files.ts';
import { trustStandIns } from '../network/trust.ts';
import { logsOf, type StoredSandbox } from '../store/store.ts';
import { callerCode } from './caller-code.ts';
import { newControlPattern } from './git-hooks.ts';
import { credentialPattern } from './git-secrets.ts';
import { enclosingMount, entriesInTmp, isShown, type JailPolicy, type Mount } from './jail.ts';
import { closedKernelFiles, closedStep, type OrdinaryView, ordinaryView } from './ordinary-view.ts';
import { isWithinAny, mayAccess, realPathOf } from './paths.ts';
import { findSystem, type System } from './system.ts';
import { jailUser, systemFiles, writeStandIns } from './system-files.ts';
import { blankedSettings, holdsCredential } from './tool-settings.ts';
import { currentToolchains, projectsAmong } from './toolchains.ts';
import { wallsOf, writablePaths } from './walls.ts';
import { noProjectWalls, projectWalls } from './wrapped.ts';

/** A user's groups can open these. */
const systemSecrets = [
  ...['shadow', 'shadow-', 'gshadow', 'gshadow-', 'security/opasswd', 'krb5.keytab'],
  ...['ssh', 'ssl/private', 'pki/tls/private', 'letsencrypt', 'wireguard', 'NetworkManager/system-connections'],
].map((name) => `/etc/${name}`);

export interface JailPlan {
  readonly policy: JailPolicy;
  /** The command that bubblewrap runs under, if any. */
  readonly prelude: readonly string[];
  /** The walls that a change from outside would drop. */
  readonly marks: readonly WallMark[];
}

const mount =
  (access: Mount['access']) =>
  (path: string): Mount => ({ path, access });

function hide(path: string): Mount[] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats ? [{ path, access: stats.isDirectory() ? 'hideDirectory' : 'hideFile' }] : [];
}

const moved = (sandbox: StoredSandbox, path: string): SandboxError =>
  new SandboxError(
    'PermissionDenied',
    `Sandbox "${sandbox.record.id}" cannot have the walls that it was created with: ${path} is gone, or is now a symbolic link. Restore it, or destroy the sandbox.`,
  );

const canRead = (path: string): boolean => mayAccess(path, constants.R_OK);

const systemMounts = ({ parts }: System, view: OrdinaryView | undefined): Mount[] => [
  ...parts.map((path): Mount => ({ path, access: 'read', source: view?.sourceOf(path) })),
  ...(view?.nested ?? []).map(mount('read')),
];

/** Adds a wall for each path that the mounts would show. One that is itself mounted was asked for. */
function withHidden(mounts: readonly Mount[], paths: readonly string[], given: readonly string[]): Mount[] {
  const all = [...mounts];
  for (const path of [...new Set(paths)].sort((a, b) => a.length - b.length))
    if (!given.includes(path) && isShown(path, all)) all.push(...hide(path));
  return all;
}

/** A mount in a view lies on the view's own file, which nothing outside can replace. */
function canBeLost({ path, access }: Mount, mounts: readonly Mount[]): boolean {
  const around = enclosingMount(dirname(path), mounts);
  if (around === undefined || around.source !== undefined || access === 'write') return false;
  return around.access === 'write' || (around.access === 'read' && access !== 'read' && canRead(path));
}

/** The jail gets the directory that the overlays are mounted in, so that it follows when one is replaced. */
const withOverlays = (sandbox: StoredSandbox, mounts: readonly Mount[]): Mount[] => [
  ...mounts.filter(({ path }) => path !== sandbox.root && path !== sandbox.home),
  { path: sandbox.directory, access: 'write', source: mergedDirectory(sandbox) },
];

/** A sandbox's stored walls, checked against the machine as it is now. `scratch` is out of its reach. */
export async function planJail(
  sandbox: StoredSandbox,
  program: string,
  scratch: string,
  certificates: readonly string[] | undefined,
): Promise<JailPlan> {
  const stored = wallsOf(sandbox);
  // A nested repository may be deleted in the course of work. The project's own must stay.
  const isDeleted = (path: string): boolean => dirname(path).startsWith(`${sandbox.root}/`) && !identityOf(path);
  const walls = { ...stored, git: stored.git.filter((path) => !isDeleted(path)) };
  const system = findSystem(walls.withheld);
  const view = process.getuid?.() === 0 ? await ordinaryView(join(scratch, 'view'), system.parts) : undefined;

  const writable = writablePaths(sandbox);
  // A hidden path that is gone has nothing to hide, and a mount there would leave a stub.
  const hidden = walls.hidden.filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  const changed = [...writable, ...walls.readable, ...walls.git, ...hidden].find((path) => realPathOf(path) !== path);
  if (changed !== undefined) throw moved(sandbox, changed);
  const { root } = sandbox.record;
  const project = root
    ? projectWalls(root, walls, [...(walls.code ?? []), ...callerCode(root, certificates)])
    : noProjectWalls;

  const readOnly = [...walls.readable, ...walls.git, ...project.readOnly];
  const tools = currentToolchains(walls.toolchains, system).filter((path) => !isWithinAny(path, writable));
  const given = [...tools, ...writable, ...readOnly];
  const shown = [
    ...systemMounts(system, view).filter(({ path }) => !isWithinAny(path, given)),
    ...tools.map(mount('read')),
    ...writable.map(mount('write')),
    ...readOnly.map(mount('read')),
  ].filter(({ path, access }) => access === 'write' || !isWithinAny(path, hidden));

  const secrets = [dirname(sandbox.directory), stateDirectory(), ...systemSecrets].flatMap(
    (path) => realPathOf(path) ?? [],
  );
  const user = jailUser();
  const blanked = blankedSettings(tools, system.installations);
  const isSystems = (path: string): boolean =>
    isWithinAny(path, [...system.parts, ...tools]) && !isWithinAny(path, writable);
  const trust = trustStandIns(new GatewayFiles(sandbox.token), tools, (path) => isSystems(path) && canRead(path));
  // Not even bubblewrap can pass a closed directory of the view, so one that leads to a mount is replaced.
  const inner = [
    ...given,
    ...hidden,
    ...secrets,
    ...system.withheld,
    ...Object.keys({ ...blanked, ...trust }),
    ...(view?.nested ?? []),
  ];
  const closed = view
    ? [...view.closed, ...inner.flatMap((path) => closedStep(dirname(path), system.parts) ?? [])]
    : [];
  const unasked = [
    ...[...system.withheld, ...closed].filter((path) => !isWithinAny(path, given)),
    ...projectsAmong(tools).filter((path) => !isWithinAny(path, [...writable, ...readOnly])),
  ];
  const mounts = withHidden(withHidden(shown, [...secrets, ...unasked], given), hidden, []);

  const isReplaceable = (path: string): boolean => isShown(path, mounts) && !walls.readable.includes(path);
  const settings = Object.entries({ ...systemFiles(user, sandbox.home), ...blanked })
    .map(([path, content]) => [realPathOf(path) ?? '', content] as const)
    .filter(([path]) => isSystems(path));
  const replaced = Object.fromEntries(
    [...settings, ...Object.entries(project.replaced)].filter(
      ([path]) => isReplaceable(path) && !walls.writable.includes(path),
    ),
  );

  const policy: JailPolicy = {
    user,
    standIns: {
      ...Object.fromEntries(Object.entries(trust).filter(([path]) => isReplaceable(path))),
      ...writeStandIns(join(scratch, 'stand-ins'), replaced),
    },
    home: sandbox.home,
    mounts: isLayered(sandbox) ? withOverlays(sandbox, mounts) : mounts,
    closedKernelFiles: view ? closedKernelFiles() : [],
    links: { ...walls.links, ...system.links },
    aliases: aliasLinks(sandbox),
    tmp: sandbox.tmp,
    program,
    logs: logsOf(sandbox),
    network: new GatewayFiles(sandbox.token).shared,
  };
  for (const entry of entriesInTmp(policy)) {
    const path = join(sandbox.tmp, basename(entry));
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw moved(sandbox, path);
  }

  const masked = Object.keys(replaced).filter(
    (path) => path in project.replaced || (path in blanked && holdsCredential(path)),
  );
  const fragile = [
    ...[...mounts, ...masked.map(mount('hideFile'))].filter((each) => canBeLost(each, mounts)).map(({ path }) => path),
    ...walls.hidden.filter((path) => !hidden.includes(path) && isShown(path, mounts)),
  ];
  const settled = project.configs.filter((path) => enclosingMount(path, mounts)?.access !== 'write');
  const forbiddenIn = (config: string): string =>
    [newControlPattern(config), ...(isReplaceable(config) && !(config in replaced) ? [credentialPattern] : [])].join(
      '|',
    );
  const marks = [
    ...[...new Set(fragile)].map((path) => ({ path, identity: identityOf(path) })),
    ...settled.map((path) => ({ path, forbidden: forbiddenIn(path) })),
  ];
  return { policy, prelude: view?.command ?? [], marks };
}

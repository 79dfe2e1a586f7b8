import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stateDirectory } from '../../caller/directories.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import { GatewayFiles } from '../../network/control/files.ts';
import { logsOf, type StoredSandbox } from '../directory/store.ts';
import { aliasLinks } from './copies/aliases.ts';
import { needsOf } from './installations.ts';
import { entriesInTmp, type JailPolicy, type Mount } from './jail.ts';
import { isWithinAny, realPathOf } from './paths.ts';
import { jailUser, systemFiles, writeStandIns } from './system-files.ts';
import { blankedSettings } from './tool-settings.ts';
import { realOnly, systemDirectories } from './toolchains.ts';
import { wallsOf, writablePaths } from './walls.ts';

/** A jail that root starts can read root's files without any capability. */
const systemSecrets = [
  ...['shadow', 'shadow-', 'gshadow', 'gshadow-', 'security/opasswd', 'krb5.keytab'],
  ...['ssh', 'ssl/private', 'pki/tls/private', 'letsencrypt', 'wireguard', 'NetworkManager/system-connections'],
].map((name) => `/etc/${name}`);

const mount =
  (access: Mount['access']) =>
  (path: string): Mount => ({ path, access });

const hide = (path: string): Mount => ({ path, access: lstatSync(path).isDirectory() ? 'hideDirectory' : 'hideFile' });

const moved = (sandbox: StoredSandbox, path: string): SandboxError =>
  new SandboxError(
    'PermissionDenied',
    `Sandbox "${sandbox.record.id}" cannot have the walls that it was created with: ${path} is gone, or is now a symbolic link. Restore it, or destroy the sandbox.`,
  );

/** A sandbox's stored walls, checked against the machine as it is now. `scratch` is out of its reach. */
export function jailPolicy(sandbox: StoredSandbox, program: string, scratch: string): JailPolicy {
  const walls = wallsOf(sandbox);
  const writable = writablePaths(sandbox);
  const readOnly = [...walls.readable, ...walls.git];
  // A hidden path that is gone has nothing to hide, and a mount there would leave a stub.
  const hidden = walls.hidden.filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  const changed = [...writable, ...readOnly, ...hidden].find((path) => realPathOf(path) !== path);
  if (changed !== undefined) throw moved(sandbox, changed);

  const system = systemDirectories.map((path) => [path, realPathOf(path) ?? ''] as const).filter(([, real]) => real);
  const tools = realOnly([...walls.toolchains, ...needsOf(process.execPath)]);
  const reachable = [
    ...system.map(([, real]) => real).filter((real) => !real.startsWith('/usr/')),
    ...tools.filter((path) => !isWithinAny(path, writable)),
  ].filter((path) => !isWithinAny(path, hidden));
  const all = [...reachable, ...writable, ...readOnly];
  const secrets = [dirname(sandbox.directory), stateDirectory(), ...systemSecrets].flatMap(
    (path) => realPathOf(path) ?? [],
  );
  const covered = [...secrets.filter((path) => !all.includes(path)), ...hidden].filter((path) =>
    isWithinAny(path, all),
  );

  const user = jailUser();
  const replaced = Object.entries({ ...systemFiles(user, sandbox.home), ...blankedSettings(tools) })
    .map(([path, content]) => [realPathOf(path) ?? '', content] as const)
    .filter(([path]) => isWithinAny(path, reachable) && !isWithinAny(path, [...writable, ...covered]))
    .filter(([path]) => !walls.readable.includes(path));

  const policy: JailPolicy = {
    user,
    standIns: writeStandIns(join(scratch, 'stand-ins'), Object.fromEntries(replaced)),
    home: sandbox.home,
    mounts: [
      ...reachable.map(mount('read')),
      ...writable.map(mount('write')),
      ...readOnly.filter((path) => !isWithinAny(path, hidden)).map(mount('read')),
      ...covered.map(hide),
    ],
    links: { ...walls.links, ...Object.fromEntries(system.filter(([path, real]) => path !== real)) },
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
  return policy;
}

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { callerPath } from '../store/paths.ts';

/** A program that keeps toolchains in a directory of its own, which it looks for in HOME. */
export interface Manager {
  /** It is in use if this is on PATH, or if a part of its directory is. */
  readonly program: string;
  /** The variable that moves its directory. */
  readonly variable: string;
  /** Where its directory is otherwise, in HOME. */
  readonly usual: string;
  /** What it needs of its directory. The rest can hold credentials. */
  readonly needs: readonly string[];
  /**
   * For one that installs what a project asks for: the sandbox's HOME gets a directory of its own, with `links`
   * to the user's toolchains and `copies` of these files. Any other is led to the user's by `variable`.
   */
  readonly own?: { readonly links: string; readonly copies?: readonly string[] };
}

const shimmed = ['bin', 'libexec', 'shims', 'versions', 'version', 'plugins'];

export const managers: readonly Manager[] = [
  {
    program: 'rustup',
    variable: 'RUSTUP_HOME',
    usual: '.rustup',
    needs: ['toolchains'],
    own: { links: 'toolchains/*', copies: ['settings.toml'] },
  },
  // uv passes over a Python whose folder is a link.
  {
    program: 'uv',
    variable: 'UV_PYTHON_INSTALL_DIR',
    usual: '.local/share/uv/python',
    needs: ['.'],
    own: { links: '*/*' },
  },
  {
    program: 'corepack',
    variable: 'COREPACK_HOME',
    usual: '.cache/node/corepack',
    needs: ['v1'],
    own: { links: 'v1/*/*', copies: ['lastKnownGood.json'] },
  },
  { program: 'pyenv', variable: 'PYENV_ROOT', usual: '.pyenv', needs: [...shimmed, 'pyenv.d'] },
  { program: 'rbenv', variable: 'RBENV_ROOT', usual: '.rbenv', needs: [...shimmed, 'rbenv.d'] },
  { program: 'nvm', variable: 'NVM_DIR', usual: '.nvm', needs: ['versions', 'alias', 'nvm.sh', 'nvm-exec'] },
  { program: 'fnm', variable: 'FNM_DIR', usual: '.local/share/fnm', needs: ['node-versions', 'aliases'] },
  {
    program: 'volta',
    variable: 'VOLTA_HOME',
    usual: '.volta',
    needs: ['bin', 'tools/image', 'tools/user', 'tools/shared', 'layout.v3', 'layout.v4'],
  },
  { program: 'mise', variable: 'MISE_DATA_DIR', usual: '.local/share/mise', needs: ['installs', 'shims', 'plugins'] },
  {
    program: 'asdf',
    variable: 'ASDF_DATA_DIR',
    usual: '.asdf',
    needs: ['installs', 'shims', 'plugins', 'bin', 'lib', 'defaults', 'version.txt'],
  },
];

const baseDirectories = {
  '.local/share/': 'XDG_DATA_HOME',
  '.cache/': 'XDG_CACHE_HOME',
  '.config/': 'XDG_CONFIG_HOME',
};

/** The directory in one of the caller's variables. */
export function namedBy(variable: string): string | undefined {
  const path = process.env[variable];
  return path && isAbsolute(path) ? resolve(path) : undefined;
}

/** Where the caller has what is usually at `usual` in HOME. */
export function inCallerHome(usual: string): string {
  for (const [prefix, variable] of Object.entries(baseDirectories)) {
    const moved = usual.startsWith(prefix) && namedBy(variable);
    if (moved) return join(moved, usual.slice(prefix.length));
  }
  return join(homedir(), usual);
}

export const isOnPath = (program: string): boolean => callerPath().some((entry) => existsSync(join(entry, program)));

export interface FoundManager extends Manager {
  readonly directory: string;
}

/** The managers that the caller uses. */
export const findManagers = (): FoundManager[] =>
  managers
    .map((manager) => ({ ...manager, directory: namedBy(manager.variable) ?? inCallerHome(manager.usual) }))
    .filter(({ directory }) => existsSync(directory) && !isWithin(homedir(), directory))
    .filter(({ program, directory }) => callerPath().some((entry) => isWithin(entry, directory)) || isOnPath(program));

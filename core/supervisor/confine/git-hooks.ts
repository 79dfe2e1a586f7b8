import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome } from '../../support/caller/directories.ts';
import { messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { isWithin } from '../../support/paths.ts';
import { entriesOf } from '../store/paths.ts';
import { inCallerHome, namedBy } from '../toolchains/managers.ts';
import { directoriesOf, textOf } from './git-paths.ts';
import { repositoriesIn } from './git-secrets.ts';
import { isProgram } from './installations.ts';
import { ancestorsOf, realPathOf, trustedPath } from './paths.ts';

/** What decides which code git runs in a project. The paths are as git names them, and need not exist. */
export interface GitControls {
  readonly repositories: readonly string[];
  readonly configs: readonly string[];
  readonly hookFolders: readonly string[];
  /** The files that hooks run or are configured by. These exist. */
  readonly scripts: readonly string[];
}

interface Config {
  readonly file: string;
  readonly hooksPaths: readonly string[];
}

/** The files that tell a manager of hooks what to run, by a word in the hooks that it installs. */
const managerFiles: Readonly<Record<string, RegExp>> = {
  'pre-commit-config': /^\.pre-commit-config\.ya?ml$/,
  lefthook: /^\.?lefthook(-local)?(\.(ya?ml|toml|json))?$/,
  overcommit: /^(\.overcommit\.yml|\.git-hooks)$/,
  'lint-staged': /^(\.lintstagedrc.*|lint-staged\.config\..+)$/,
};

const commandWord = /(?:(?<![\w./-])(node|tsx|bun|python3?|ruby|perl|(?:ba|z)?sh|source|\.) +["']?)?([\w.@/-]+)/g;

function settingsIn(file: string, writable: readonly string[]): [key: string, value: string][] {
  const input = textOf(realPathOf(file) ?? file);
  if (!/hookspath|include/i.test(input)) return [];
  const env = { PATH: [...trustedPath(writable), '/usr/bin'].join(':') };
  try {
    const args = ['config', '--file', '-', '--no-includes', '--list', '-z'];
    const listed = execFileSync('git', args, { input, env, cwd: '/', encoding: 'utf8', stdio: 'pipe' });
    return listed.split('\0').map((entry) => [entry.split('\n', 1).join(), entry.slice(entry.indexOf('\n') + 1)]);
  } catch (error) {
    throw new SandboxError(
      'InvalidInput',
      `Cannot find git’s hooks, since git cannot read ${file}: ${messageOf(error)}`,
    );
  }
}

/** With all that they include, whatever the condition: a change of branch can make it true. */
function readConfigs(files: readonly string[], writable: readonly string[]): Config[] {
  const all = new Set(files);
  const configs: Config[] = [];
  for (const file of all) {
    const settings = settingsIn(file, writable).filter(([, value]) => value !== '');
    const values = (key: RegExp): string[] =>
      settings.flatMap(([name, value]) => (key.test(name) ? expandHome(value) : []));
    for (const path of values(/^include(if\..*)?\.path$/s)) all.add(resolve(dirname(file), path));
    configs.push({ file, hooksPaths: values(/^core\.hookspath$/) });
  }
  return configs;
}

/** Matches a setting that moves hooks or includes a file, other than those that `config` has now. Flags: `im`. */
export function newControlPattern(config: string): string {
  const control = String.raw`.*\b(?:hooks)?path[ \t]*=.*`;
  const known = textOf(config).match(new RegExp(`^${control}`, 'gim')) ?? [];
  const exceptions = known.map((line) => `(?!${line.replace(/[^\w\s]/g, '\\$&')}$)`);
  return `^${exceptions.join('')}${control}`;
}

/** The hooks in folders, and the project's scripts that they name, however indirectly. */
function scriptsOf(folders: readonly string[], tree: string): string[] {
  const hooks = folders.flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name)));
  const all = new Set(hooks.filter((path) => !path.endsWith('.sample')).flatMap((path) => realPathOf(path) ?? []));
  for (const file of all) {
    // A path in a program of another language is as likely one that it only reads.
    if (/\/node_modules\/|\.(py|rb|[cm]?[jt]s)$/.test(file)) continue;
    const text = textOf(file).replace(/^\s*#.*/gm, '');
    for (const [, interpreter, word = ''] of text.matchAll(commandWord)) {
      const isScript = (path: string): boolean =>
        existsSync(path) && (interpreter || word.endsWith('.sh') ? statSync(path).isFile() : isProgram(path));
      // What follows `$(dirname "$0")` or `$ROOT` starts with a slash.
      const named = [tree, dirname(file)].map((base) => join(base, word)).filter(isScript);
      for (const path of named.flatMap((each) => realPathOf(each) ?? [])) if (isWithin(path, tree)) all.add(path);
    }
    for (const [word, pattern] of Object.entries(managerFiles)) {
      const names = text.includes(word) ? entriesOf(tree).filter(({ name }) => pattern.test(name)) : [];
      for (const { name } of names) all.add(realPathOf(join(tree, name)) ?? file);
    }
  }
  return [...all];
}

/** `git` is the project's git files and directories. The repository around a project can keep its hooks in it too. */
export function gitControls(project: string, git: readonly string[], writable: readonly string[]): GitControls {
  const around = ancestorsOf(project).filter((parent) => existsSync(join(parent, '.git')));
  const trees = [...git.filter((path) => basename(path) === '.git').map((path) => dirname(path)), ...around];
  if (trees.length === 0) return { repositories: [], configs: [], hookFolders: [], scripts: [] };
  const configsOf = (directory: string): string[] => ['config', 'config.worktree'].map((name) => join(directory, name));
  const users = [namedBy('GIT_CONFIG_GLOBAL') ?? inCallerHome('.gitconfig'), inCallerHome('.config/git/config')];
  const general = readConfigs([...users, namedBy('GIT_CONFIG_SYSTEM') ?? '/etc/gitconfig'], writable);

  const found = [...new Set(trees)].map((tree) => {
    const directories = directoriesOf(tree);
    const configs = [...general, ...readConfigs(directories.flatMap(configsOf), writable)];
    const named = configs.flatMap(({ hooksPaths }) => hooksPaths.map((path) => resolve(tree, path)));
    // husky's own folder, `_`, runs the scripts beside it.
    const besides = named.flatMap((path) => (basename(path) === '_' && dirname(path) !== tree ? dirname(path) : []));
    const folders = [...besides, ...named, ...directories.map((directory) => join(directory, 'hooks'))];
    return { configs: configs.map(({ file }) => file), folders, scripts: scriptsOf(folders, tree) };
  });
  const repositories = git.flatMap(repositoriesIn);
  return {
    repositories,
    configs: [...new Set([...found.flatMap(({ configs }) => configs), ...repositories.flatMap(configsOf)])],
    hookFolders: found.flatMap(({ folders }) => folders),
    scripts: found.flatMap(({ scripts }) => scripts),
  };
}

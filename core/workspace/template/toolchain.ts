import { readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { Result } from 'neverthrow';

const programs = `node npm pnpm yarn bun deno corepack python python3 pip pip3 uv poetry cargo rustc go java mvn gradle
  ruby bundle php composer cc`.split(/\s+/);

/** Variables by which a version manager's stand-in picks the program. */
const choosers =
  /^(RUSTUP_TOOLCHAIN|JAVA_HOME|GOROOT|GOTOOLCHAIN|(PY|RB|NOD|GO|J)ENV_VERSION|(ASDF|MISE)_\w+_VERSION)$/;

const describe = (path: string): string | undefined =>
  Result.fromThrowable(() => {
    const { size, mtimeMs } = statSync(path);
    return `${realpathSync.native(path)} ${size} ${mtimeMs}`;
  })().unwrapOr(undefined);

const inside = (directory: string): string[] =>
  Result.fromThrowable(() => readdirSync(directory))()
    .unwrapOr([])
    .map((name) => join(directory, name));

/** A stand-in stays the same when the version behind it changes. These change. */
function behind(program: string): string[] {
  if (basename(program) === 'rustc') {
    const rustup = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
    return [join(rustup, 'settings.toml'), ...inside(join(rustup, 'toolchains')).map((one) => join(one, 'bin/rustc'))];
  }
  if (basename(dirname(program)) !== 'shims') return [];
  const manager = dirname(dirname(program));
  const settings = ['.tool-versions', '.config/mise/config.toml'].map((name) => join(homedir(), name));
  return [join(manager, 'version'), join(manager, 'versions'), ...inside(join(manager, 'installs')), ...settings];
}

/** The usual tools and those that `words` name, as this machine's PATH gives them. It starts none of them. */
export function toolchainOf(words: readonly string[]): unknown {
  const directories = (process.env.PATH ?? '').split(delimiter).filter((entry) => isAbsolute(entry));
  const names = new Set([...programs, ...words.filter((word) => /^\w[\w.+-]*$/.test(word))]);
  const files = [...names].flatMap((name) => {
    const program = directories.map((directory) => join(directory, name)).find(describe);
    if (program === undefined) return [];
    // Version managers write their stand-ins anew, with no change in them.
    return [basename(dirname(program)) === 'shims' ? program : describe(program), ...behind(program).map(describe)];
  });
  const chosen = Object.entries(process.env).filter(([name]) => choosers.test(name));
  return [files, chosen.sort()];
}

import { quote } from '../machine/shell/quote.ts';
import { follow } from './match.ts';
import { isOption, nextOperands, type Spelled, spell, syntaxes } from './programs.ts';
import { simpleCommands } from './simple-commands.ts';
import { anything, isKnown, type Word, type Words } from './words.ts';
import type { Inner } from './wrappers.ts';

/** A command that can be read in more ways than this counts as unknown. */
const maxReadings = 64;

/** Programs that run the command after these words, and have too many options to list. `_` is any word. */
const runners = [
  ...['npx', 'bunx', 'uvx', 'corepack', 'npm exec', 'pnpm exec', 'pnpm dlx', 'yarn exec', 'yarn dlx', 'bun x'],
  ...['uv run', 'uv tool run', 'poetry run', 'pipenv run', 'pipx run', 'conda run', 'bundle exec', 'rustup run _'],
  ...['flock _', 'taskset _', 'chrt _', 'chroot _', 'watch', 'unshare', 'strace', 'xvfb-run'],
  ...['git submodule foreach', 'git bisect run'],
].map((runner) => runner.split(' '));

function runBy(words: Words, command: Spelled): Inner[] {
  const ends = runners.flatMap(([name, ...rest]) => (name === command.program ? follow(rest, command).ends : []));
  return nextOperands(command.args, ends)
    .slice(0, maxReadings + 1)
    .map((place) => words.slice(place + 1 - command.shift))
    .map((inner) => (isKnown(inner[0]) && /\s/.test(inner[0]) ? inner[0] : inner));
}

function pythonModule({ args }: Spelled): Inner[] {
  const at = args.findIndex((word) => word === '-m' || !isKnown(word) || !isOption(word));
  return args[at] === '-m' ? [args.slice(at + 1)] : [];
}

const anyGit: Words = ['git', anything];
const renames = /^(alias\.|help\.autocorrect)/i;
const runsProgram = /^(core\.(pager|editor|sshcommand|fsmonitor)|pager\.[^=]+|sequence\.editor|diff\.external)=/i;

function expand(alias: string, before: Words, after: Words): Inner {
  if (!alias.startsWith('!'))
    return [
      'git',
      ...before,
      ...alias
        .replace(/["'\\]/g, '')
        .trim()
        .split(/\s+/),
      ...after,
    ];
  return [alias.slice(1), ...after.map((word) => (isKnown(word) ? quote(word) : '$unknown'))].join(' ');
}

/** What one `-c` makes git run, given the words up to its subcommand and from there on. */
function configured(setting: Word, before: Words, [subcommand, ...after]: Words): Inner[] {
  if (!isKnown(setting)) {
    const { start = '' } = setting;
    return start.includes('=') && !renames.test(start) && !runsProgram.test(start) ? [] : [anyGit];
  }
  if (runsProgram.test(setting)) return [setting.replace(runsProgram, '')];
  const [, name, alias = ''] = /^alias\.([^=]+)=(.*)$/is.exec(setting) ?? [];
  if (name === undefined) return renames.test(setting) ? [anyGit] : [];
  return isKnown(subcommand) && subcommand.toLowerCase() === name.toLowerCase() ? [expand(alias, before, after)] : [];
}

function gitSettings({ args }: Spelled): Inner[] {
  const places = nextOperands(args, [0], syntaxes.get('git'));
  if (places.length > maxReadings) return [anyGit];
  return places.flatMap((place) => {
    const [before, rest] = [args.slice(0, place), args.slice(place)];
    if (before.length > 4 * maxReadings) return [anyGit];
    const given = before.flatMap((word, index) => {
      if (before[index - 1] === '-c') return configured(word, before, rest);
      const fromVariable = before[index - 1] === '--config-env' ? word : /^--config-env=(.*)/s.exec(`${word}`)?.[1];
      return fromVariable && (!isKnown(fromVariable) || renames.test(fromVariable)) ? [anyGit] : [];
    });
    // An alias that is stored is out of sight afterwards, so it is judged now.
    const key = rest[0] === 'config' ? rest.findIndex((word) => isKnown(word) && /^alias\./i.test(word)) : -1;
    const stored = key < 0 ? undefined : rest[key + 1];
    return stored === undefined ? given : [...given, isKnown(stored) ? expand(stored, [], []) : anyGit];
  });
}

function innerOf(words: Words): Inner[] {
  const command = spell(words);
  if (command.program === 'python') return pythonModule(command);
  return [...runBy(words, command), ...(command.program === 'git' ? gitSettings(command) : [])];
}

/** The commands that this one may run through a runner or an alias. They are guesses, so no allow list needs them. */
export function indirectCommands(words: Words): Words[] {
  const found = [words];
  for (const outer of found) {
    for (const inner of innerOf(outer)) for (const command of simpleCommands(inner)) found.push(command);
    if (found.length > maxReadings) return [...found.slice(1), [anything]];
  }
  return found.slice(1);
}

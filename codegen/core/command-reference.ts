// biome-ignore-all lint/style/noRestrictedImports: generate.ts loads this only once the core's generated files are there.
import type { Command } from '../../bindings/cli/command.ts';
import { allCommands } from '../../bindings/cli/commands/index.ts';
import { describe, exitCodes } from '../../bindings/cli/details.ts';
import { commonFlags, type Flag, flags } from '../../bindings/cli/flags.ts';
import { flagsOf } from '../../bindings/cli/parser.ts';
import { presets } from '../../core/runs/agents/presets.ts';
import { networkEnvironment } from '../../core/supervisor/network/environment.ts';
import { registrySettings } from '../../spec/registries.ts';
import { code, codes, table } from './markdown.ts';

const commandSection = ({ name, usage, summary }: Command): string[] => [
  `### sandbay ${name}`,
  code(`sandbay ${name} ${usage}`),
  describe(name, summary),
];

function flagRow(name: string, { short, value, help }: Flag, commands: readonly Command[]): string[] {
  const takes = (command: Command): boolean => flagsOf(command).some((flag) => flag === name);
  const namesOf = (some: readonly Command[]): string => codes(some.map((command) => command.name));
  const others = namesOf(commands.filter((command) => !takes(command)));
  const isCommon = commonFlags().some((flag) => flag === name);
  return [
    code(`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`),
    isCommon ? `All${others && ` but ${others}`}` : namesOf(commands.filter(takes)),
    help.replaceAll('*', '\\*'),
  ];
}

const agentRows = (): string[][] =>
  Object.entries(presets).map(([name, { keys = [], files = [], movedBy = {} }]) => [
    code(name),
    codes(keys.map(({ variable }) => variable)),
    codes([...new Set(keys.flatMap(({ urlVariable }) => urlVariable ?? []))]),
    [
      codes(files),
      ...Object.entries(movedBy).map(([variable, folder]) => `${code(variable)} moves ${code(folder)}`),
    ].join('. '),
  ]);

function variableRows(): string[][] {
  const variables = Object.entries(networkEnvironment('<trust>'));
  return [...new Set(variables.map(([, value]) => value))].map((value) => [
    codes(variables.filter(([, own]) => own === value).map(([name]) => name)),
    code(value),
  ]);
}

/** The parts of the reference that come from the command's own help, and from the tables that it works by. */
export async function commandReference(): Promise<string[]> {
  const commands = await allCommands();
  return [
    '## The command',
    'With `--json`, a failure prints `error`, with `code`, `message`, and in `kept` the id of a sandbox that still holds the patch.',
    ...commands.flatMap(commandSection),
    '### Flags',
    table(
      ['Flag', 'Commands', 'Meaning'],
      Object.entries(flags).map(([name, flag]) => flagRow(name, flag, commands)),
    ),
    '### Exit codes',
    '`run` and `exec` exit with the program’s code, or with one of these. A program can use these numbers too, and `--json` tells the two apart.',
    table(['Code', 'Meaning'], Object.entries(exitCodes)),
    '## Agents',
    '`--agent` lends each of these keys that you have set. A subscription’s login is never copied, since a copy would log you out.',
    table(['Agent', 'Keys', 'Another address', 'Copied from your HOME'], agentRows()),
    'The server at another address is admitted and gets the key, even on a private network. It must use HTTPS, unless it is on this machine. For a loopback address, that one port of the jail leads to yours. A jail on another machine refuses a loopback address: if you mean that machine’s own server, say so with `--secret`.',
    'Settings come without their keys, variables, headers, helpers, hooks, MCP servers, plugins and model providers. A link is followed only to Markdown, to a file of the same name, or to a folder of skills or commands. In a folder, hidden files and `node_modules` stay behind. The copies are in no patch and no stored set-up. Nothing is written to a real account’s HOME, as over SSH without `--isolate`.',
    '## Registry settings',
    'Only the keys that concern registries are carried over. They are written into the sandbox’s HOME, so a project’s own settings win over them. Sandbay writes nothing to a real account’s HOME, and replaces no file that it did not write. A file that cannot be parsed stops only its own tool, which does not fall back to a public registry.',
    table(
      ['Tool', 'Files', 'Variables', 'Authorities, trusted for every host'],
      registrySettings.map(({ tools, files, variables, authorities = '' }) => [tools, files, variables, authorities]),
    ),
    'A token in `.netrc` is used only for a host that the tool’s settings name. The token of a Python or cargo index also covers the folder above a final `simple` or `index`. A jail can read the local folders that the settings name, such as pip’s `find-links`.',
    'A registry on your loopback keeps its URL, if its port is 1024 or higher. After set-up, a program reaches it only if you allow that host by name, and its address. From another machine, your loopback and your folders are out of reach.',
    '## Network variables',
    'Every command in a jail or a container has these, whatever the policy. The proxy speaks HTTP, CONNECT and SOCKS5, and a jail keeps the next port for itself too. `<trust>` is a folder of certificate authorities: the system’s, yours and the sandbox’s own.',
    table(['Variables', 'Value'], variableRows()),
    'If you set `MAVEN_OPTS` or `GRADLE_OPTS`, add to the value. The Javas of a jail’s machine trust the authorities already, and any other needs `java $MAVEN_OPTS …`. Node honours `NODE_USE_ENV_PROXY` from 22.21 and 24.5. It makes Node start more slowly, so a command that needs no network can set it to `0`.',
  ];
}

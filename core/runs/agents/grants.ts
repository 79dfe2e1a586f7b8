import { commandLine } from '../../machine/shell/quote.ts';
import type { AgentPreset } from '../../support/generated/types.ts';
import type { Entry } from '../plan/entries.ts';
import { hostGrant } from '../plan/host-grant.ts';
import { chooseAgent, readPreset } from './choose.ts';

const line = (verb: string, values: readonly string[] = []): string[] =>
  values.length > 0 ? [`${verb}: ${values.join(', ')}`] : [];

/** What a preset takes from the user. Each completes "This file would …". */
const takes = ({ keys = [], hosts, passEnv, files = [], movedBy = {} }: AgentPreset): string[] => [
  ...keys.map(({ variable, url, urlVariable }) => {
    const other = urlVariable ? `, or to the host in your ${urlVariable}` : '';
    return `send your ${variable} to ${new URL(url).hostname}${other}`;
  }),
  ...line('admit the hosts', hosts?.map(hostGrant)),
  ...line('pass your variables', passEnv),
  ...line(
    'copy in, less credentials',
    files.map((path) => `~/${path}`),
  ),
  ...line(
    'look for those elsewhere',
    Object.entries(movedBy).map(([variable, folder]) => `in $${variable} for ~/${folder}`),
  ),
];

/** How a preset runs. Without a jail, each of these acts as the user. */
function runs({ program, flags = [], interactive = [], unattended = [], ...preset }: AgentPreset): string[] {
  const settings = [preset.settings, ...(preset.keys ?? []).map((key) => key.settings)];
  return [
    `run: ${commandLine([program, ...flags])}`,
    ...line(
      'give it the arguments',
      [interactive, unattended].flatMap((words) => words.join(' ') || []),
    ),
    ...line(
      'set',
      Object.entries(preset.env ?? {}).map((pair) => pair.join('=')),
    ),
    ...line(
      'write the settings',
      settings.flatMap((each) => (each ? JSON.stringify(each) : [])),
    ),
  ];
}

/** What an entry about agents grants beyond its own words, with the name of the agent. */
export function agentGrants(entry: Entry, entries: readonly Entry[]): string[] {
  const named = (name: string, grants: string[]): string[] => grants.map((grant) => `for ${name}, ${grant}`);
  if (entry.key === 'agentPresets') {
    const { name, preset } = readPreset(entry);
    return named(name, [...runs(preset), ...takes(preset)]);
  }
  const chosen = entry.key === 'agent' ? chooseAgent(entries) : undefined;
  return chosen?.isBuiltIn ? named(chosen.name, takes(chosen.preset)) : [];
}

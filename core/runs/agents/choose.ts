import { agentPreset } from '../../support/generated/checks.ts';
import type { AgentPreset } from '../../support/generated/types.ts';
import { explain } from '../../support/validation/explain.ts';
import { passes } from '../../support/validation/is.ts';
import { agentNameOf, type Entry, entriesOf, lastOf, refusal } from '../plan/entries.ts';
import { presets } from './presets.ts';

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const settingsFiles = ({ settings, unasked, keys = [] }: AgentPreset): string[] =>
  [settings, unasked?.settings, ...keys.map((key) => key.settings)].flatMap((each) => Object.keys(each ?? {}));

export const isWebAddress = (url: string): boolean => /^https?:$/.test(URL.parse(url)?.protocol ?? '');

function problemWith(preset: AgentPreset): string | undefined {
  const { files = [], movedBy = {}, keys = [] } = preset;
  const stray = [...files, ...Object.values(movedBy), ...settingsFiles(preset)].find((path) =>
    path.split('/').some((step) => ['', '.', '..', '~'].includes(step)),
  );
  if (stray !== undefined) return `"${stray}" must be a path inside HOME, such as .aider/rules.md`;
  const unknown = settingsFiles(preset).find((path) => !/\.(jsonc?|toml)$/.test(path));
  if (unknown) return `"${unknown}" can hold no settings, since it is neither JSON nor TOML`;
  const key = keys.find(({ url }) => !isWebAddress(url));
  if (key) return `the url of ${key.variable} must be an address such as https://api.example.com`;
  const mute = (['interactive', 'unattended'] as const).find(
    (mode) => preset[mode]?.some((word) => word.includes('{prompt}')) === false,
  );
  return mute && `"${mute}" must hold {prompt}`;
}

/** An entry of `agentPresets` is NAME=JSON. */
export function readPreset(entry: Entry): { name: string; preset: AgentPreset } {
  const [, name = '', json = ''] = /^([\w.-]+)=(.*)$/s.exec(entry.text) ?? [];
  const preset = parsed(json);
  if (preset === undefined) {
    throw refusal(entry, 'takes a name of letters and digits, and its preset as JSON.');
  }
  const unusable = (problem: string | undefined): Error => refusal(entry, `is not usable for ${name}: ${problem}.`);
  const mistake = agentPreset(preset);
  if (!passes(agentPreset, preset)) throw unusable(mistake && explain(mistake, 'the preset'));
  const problem = problemWith(preset);
  if (problem) throw unusable(problem);
  return { name: name.toLowerCase(), preset };
}

export interface Chosen {
  readonly entry: Entry;
  readonly name: string;
  readonly preset: AgentPreset;
  readonly isBuiltIn: boolean;
}

/** A plan's own presets outrank those that are built in. */
export function chooseAgent(entries: readonly Entry[]): Chosen | undefined {
  const entry = lastOf(entries, 'agent');
  if (!entry) return undefined;
  const name = agentNameOf(entry);
  const own = entriesOf(entries, 'agentPresets').map(readPreset);
  const known = new Map([...Object.entries(presets), ...own.map((one) => [one.name, one.preset] as const)]);
  const preset = known.get(name);
  if (preset) return { entry, name, preset, isBuiltIn: preset === presets[name] };
  const names = [...known.keys()].join(', ');
  throw refusal(entry, `must be one of ${names}, but got "${entry.text}". "agentPresets" defines others.`);
}

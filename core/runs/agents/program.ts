import { posix } from 'node:path';
import { isTable, tableOf } from '../../gateway/registries/tools/documents.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { refusal } from '../plan/entries.ts';
import type { Plan } from '../plan/settle.ts';
import type { StartPlace } from '../start-place.ts';
import { relayServers } from './local-servers.ts';
import { isOnPath, lackOfProgram } from './needs.ts';
import type { Agent } from './settle.ts';

/** On a terminal, or to the end of its prompt with nobody there. */
export type Mode = 'interactive' | 'unattended';

export interface Asked {
  /** What followed `--`: an agent's prompt, or else a program. */
  readonly words: readonly string[];
  readonly mode: Mode;
}

export interface Invocation {
  readonly argv: string[];
  readonly env: Record<string, string>;
}

/** Throws if the words do not say what to run. Call it before any slow work. */
export function checkAsked({ agent }: Pick<Plan, 'agent'>, { words, mode }: Asked): void {
  if (!agent && !words[0]) throw refusal({ label: 'Name' }, 'the program to run, after `--`, or give --agent.');
  if (agent && mode === 'unattended' && words.join('').trim() === '') {
    throw refusal(agent, 'needs a prompt here. Give --agent, and write the prompt after `--`.');
  }
}

type Values = Readonly<Record<string, string>>;

/** In one pass, so that what is filled in stays text. */
const fillText = (text: string, values: Values): string =>
  text.replaceAll(/\{(\w+)\}/g, (whole, name: string) => (Object.hasOwn(values, name) && values[name]) || whole);

function fill(value: unknown, values: Values): unknown {
  if (typeof value === 'string') return fillText(value, values);
  if (Array.isArray(value)) return value.map((each) => fill(each, values));
  if (!isTable(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [fillText(name, values), fill(each, values)]));
}

function argumentsOf({ preset, flags: own }: Agent, { words, mode }: Asked, unasked: readonly string[]): string[] {
  const flags = [...(preset.flags ?? []), ...unasked, ...own];
  const prompt = words.join(' ');
  if (prompt.trim() === '') return flags;
  const form = preset[mode] ?? preset.interactive ?? ['{prompt}'];
  return (form.includes('{flags}') ? form : ['{flags}', ...form]).flatMap((word) =>
    word === '{flags}' ? flags : fillText(word, { prompt }),
  );
}

/** Gives what to run in a plan's checkout. For an agent, it first puts its settings into the sandbox's HOME. */
export const programFor = (
  sandbox: Sandbox,
  { agent, subfolder }: Pick<Plan, 'agent' | 'subfolder'>,
  asked: Asked & { readonly place: StartPlace },
): Fallible<Invocation> =>
  attempt(async () => {
    const { cwd: folder, env } = asked.place;
    if (!agent) return { argv: [...asked.words], env };
    const { preset, keys } = agent;
    const checkout = posix.resolve(folder, subfolder.replaceAll(/[^/]+/g, '..'));
    const program = isOnPath(agent) ? preset.program : posix.resolve(checkout, preset.program);
    const lack = isOnPath(agent) ? undefined : await lackOfProgram(sandbox, agent, program);
    if (lack) throw lack;

    await relayServers(sandbox, agent);
    const unasked = (sandbox.capabilities.isolation && preset.unasked) || {};
    const firstRun = [
      fill(preset.settings, { checkout, folder }),
      // The first key outranks the others.
      ...keys.toReversed().map(({ settings, variable, url }) => fill(settings, { checkout, folder, variable, url })),
      fill(unasked.settings, { checkout, folder }),
    ];
    const { furnish } = await import('./home.ts');
    await furnish(sandbox, await agent.belongings(), firstRun.map(tableOf));
    return {
      argv: [program, ...argumentsOf(agent, asked, unasked.flags ?? [])],
      env: { ...preset.env, ...unasked.env, ...env },
    };
  });

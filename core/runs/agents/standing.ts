import { type Entry, lastOf, refusal } from '../plan/entries.ts';

const isForAgent = ({ key }: Entry): boolean => key === 'agent' || key === 'agentArgs' || key === 'agentPresets';

/**
 * What still holds of a project's entries, or a kept sandbox's. `words` followed `--`, and are absent for a command
 * that runs no agent. They are a prompt only beside --agent: to take `npm test` for one would spend the user's money.
 */
export function stillStanding(
  standing: readonly Entry[],
  flags: readonly Entry[],
  words: readonly string[] | undefined,
): readonly Entry[] {
  if (words && (words.length === 0 || lastOf(flags, 'agent'))) return standing;
  const [agent, first = ''] = [lastOf(standing, 'agent'), words?.[0]];
  if (agent && /\s/.test(first) && !first.includes('/')) {
    throw refusal(
      { label: 'The words' },
      `after \`--\` name a program. For a prompt, add --agent ${agent.text.trim()}.`,
    );
  }
  return standing.filter((entry) => !isForAgent(entry));
}

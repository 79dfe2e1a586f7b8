import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { type Entry, entriesOf, merge } from '../plan/entries.ts';
import type { Plan } from '../plan/settle.ts';
import { recallPlan } from '../remembered.ts';
import { isOnPath, lackOfProgram } from './needs.ts';
import { settleAgent } from './settle.ts';
import { stillStanding } from './standing.ts';

/** The agent to start in a kept sandbox: the one that is named, or its own where no program is. */
export const agentAgain = (
  sandbox: Sandbox,
  given: readonly Entry[],
  words: readonly string[],
): Fallible<Pick<Plan, 'agent' | 'subfolder'>> =>
  attempt(async () => {
    const { entries = [], subfolder = '' } = (await recallPlan(sandbox)) ?? {};
    const remembered = stillStanding(
      entriesOf(entries, 'agent', 'agentArgs', 'agentPresets', 'env', 'secrets'),
      given,
      words,
    );
    const { agent } = settleAgent(merge(remembered, given), { keptAs: sandbox.id });
    const lack = agent && isOnPath(agent) && (await lackOfProgram(sandbox, agent, agent.preset.program));
    if (lack) throw lack;
    return { agent, subfolder };
  });

import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { type Entry, entriesOf, lastOf, merge } from '../plan/entries.ts';
import type { Plan } from '../plan/settle.ts';
import { recallPlan } from '../remembered.ts';
import { isOnPath, lackOfProgram } from './needs.ts';
import { settleAgent } from './settle.ts';

/** The agent to start in a kept sandbox: the one that is named, or its own where no program is. */
export const agentAgain = (
  sandbox: Sandbox,
  given: readonly Entry[],
  words: readonly string[],
): Fallible<Pick<Plan, 'agent' | 'subfolder'>> =>
  attempt(async () => {
    const { entries = [], subfolder = '' } = (await recallPlan(sandbox)) ?? {};
    const isForProgram = words.length > 0 && !lastOf(given, 'agent');
    const remembered = isForProgram ? [] : entriesOf(entries, 'agent', 'agentArgs', 'agentPresets', 'env', 'secrets');
    const { agent } = settleAgent(merge(remembered, given), { keptAs: sandbox.id });
    const lack = agent && isOnPath(agent) && (await lackOfProgram(sandbox, agent, agent.preset.program));
    if (lack) throw lack;
    return { agent, subfolder };
  });

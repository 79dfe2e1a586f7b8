import {
  type Applied,
  type Conflict,
  escapeControls,
  loadApply,
  projectFileName,
  unwrap,
} from '../../../core/command-kit.ts';
import { answer, listed } from '../answer.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { tellFindings } from '../findings.ts';
import { usageError } from '../flags.ts';
import { suggest } from '../providers.ts';
import { progress, tell } from '../terminal.ts';

const conflicted = 1;

const explained = ({ path, kind, agentPath }: Conflict): string =>
  escapeControls(
    {
      markers: `${path}: you both changed it, and it has conflict markers.`,
      deletedByAgent: `${path}: the agent deleted it, and you changed it. Yours stays.`,
      deletedByUser: `${path}: you deleted it, and the agent changed it. The agent’s is there now.`,
      beside: `${path}: it cannot be merged with what you have, which stays. The agent’s is ${agentPath}.`,
    }[kind],
  );

function listing({ files, branch }: Applied): string {
  if (branch) {
    const gain = branch.commits === 1 ? '1 new commit' : `${branch.commits || 'no'} new commits`;
    return `The branch ${escapeControls(branch.name)} is at ${branch.commit.slice(0, 12)}, with ${gain}.\n`;
  }
  const lines = files.map(({ status, path, previousPath }) =>
    escapeControls(`${status.padEnd(8)} ${previousPath ? `${previousPath} -> ` : ''}${path}`),
  );
  return lines.map((line) => `${line}\n`).join('');
}

function tellOutcome(args: Arguments, applied: Applied): void {
  const { files, conflicts, unresolved, branch, appliedBefore, changesProjectFile } = applied;
  if (branch?.flattened && branch.commits > 0)
    tell('The checkout is gone, and its patch has no history, so one commit holds the work. `run --keep` keeps it.');
  if (branch?.holdsUncommitted && branch.commits > 0)
    tell('The branch starts with the commit "Working tree", of the files that you had not committed.');
  if (!branch && files.length + conflicts.length === 0) {
    const again = `To bring back what you have thrown away, run ${suggest(args, 'apply', ...args.operands, '--again')}.`;
    tell(appliedBefore ? `Nothing is new. ${again}` : 'There is nothing to apply.');
  }
  if (changesProjectFile)
    tell(`The work changes ${projectFileName}, which says what sandboxes may do. Read it before \`sandbay trust\`.`);
  if (unresolved.length > 0) tell(`Conflict markers from before are still in ${listed(unresolved, 12)}.`);
  if (conflicts.length > 0) tell(`Resolve these conflicts:${conflicts.map((one) => `\n  ${explained(one)}`).join('')}`);
}

export const apply: Command = {
  name: 'apply',
  usage: '<id> [session] [flags]',
  summary: 'Merge what is new in a sandbox’s work into your files, or put its commits on a branch.',
  flags: ['branch', 'again', 'repo'],
  operands: { least: 1, most: 2 },
  idKind: () => 'work',

  async run(args, provider) {
    const [id = '', ...session] = args.operands;
    const [branch, again] = [args.value('branch'), args.has('again')];
    if (again && branch !== undefined) throw usageError('--again is for your files. For a branch, give a new name.');
    progress('Applying the work');
    const wanted = { id, sessionId: session[0], folder: args.value('repo') ?? '.', branch, again };
    const applied = await unwrap((await loadApply()).apply(provider, wanted));
    const { findings, ...result } = applied;
    await answer(args, result, listing(applied));
    tellFindings(args, [id, ...session], findings);
    tellOutcome(args, applied);
    return applied.conflicts.length > 0 ? conflicted : 0;
  },
};

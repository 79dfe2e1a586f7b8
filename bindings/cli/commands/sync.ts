import { commandLine, escapeControls, loadSync, unwrap } from '../../../core/command-kit.ts';
import { answer, listed } from '../answer.ts';
import type { Command } from '../command.ts';
import { suggest } from '../providers.ts';
import { catchInterrupts, counted, progress, tell } from '../terminal.ts';

export const sync: Command = {
  name: 'sync',
  usage: '<id> [session] [flags]',
  summary: 'Bring your new commits into a sandbox, under the agent’s work. It exits with 1 after a conflict.',
  flags: [],
  operands: { least: 1, most: 2 },

  async run(args, provider) {
    const [typed = '', session] = args.operands;
    progress('Bringing your commits in');
    await using sandbox = await unwrap(provider.resume({ id: typed }));
    const { top, ...synced } = await unwrap((await loadSync()).sync(sandbox, session, catchInterrupts().signal));
    const { id, from, to, changed, conflicts, setupInputs, setup, leftOut } = synced;

    const still =
      conflicts.length > 0 ? 'still has the markers of an earlier sync, so nothing came in' : 'is up to date';
    const moved = `now stands on ${to.slice(0, 12)}, which changes ${counted(changed.length, 'file')}`;
    const lines = [
      `Sandbox ${id} ${from === to && changed.length === 0 ? still : moved}.`,
      ...conflicts.map((path) => `conflict  ${escapeControls(path)}`),
    ];
    await answer(args, synced, `${lines.join('\n')}\n`);

    if (leftOut.length > 0) tell(`Your uncommitted changes stay behind: ${listed(leftOut, 5)}.`);
    if (setupInputs.length > 0) {
      const enter = top === '.' ? [] : [commandLine(['cd', top])];
      const program = setup.length > 0 ? ['sh', '-c', [...enter, ...setup].join(' && ')] : ['npm', 'install'];
      const how = setup.length > 0 ? 'run the set-up again' : 'install them, for example';
      const command = `${suggest(args, 'exec', id).slice(0, -1)} -- ${commandLine(program)}\``;
      tell(
        `${listed(setupInputs, 5)} changed, and the dependencies are as they were. Once \`sandbay allow\` has admitted your registry, ${how}: ${command}`,
      );
    }
    if (conflicts.length === 0) return 0;
    tell(`Have the agent resolve the conflicts, or edit the files in ${suggest(args, 'shell', id)}.`);
    return 1;
  },
};

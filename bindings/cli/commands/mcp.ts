import { Company, lastWill, loadVisit, longerId, SandboxError, unwrap } from '../../../core/command-kit.ts';
import { blockedTeller } from '../blocked.ts';
import { pinCluster } from '../cluster.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';
import { blame, newSandboxFlags, planFrom, tellLeftOut } from '../plan.ts';
import { choosePlace, placeFlags, placeNames, suggest } from '../providers.ts';
import { failed, keptNotice } from '../report.ts';
import { setupOnStderr } from '../setup.ts';
import { catchInterrupts, tell } from '../terminal.ts';

export const mcp: Command = {
  name: 'mcp',
  usage: '[flags]',
  summary: 'Serve coding tools for a checkout to an MCP client, on stdin and stdout.',
  flags: [...newSandboxFlags, 'env', 'secret', 'port', 'forward', 'id', 'formatter'],

  async run(args) {
    if (args.has('json')) throw usageError('`mcp` prints only the protocol. Drop --json.');
    const plan = await planFrom(args, false);
    await pinCluster(args);
    const { provider } = choosePlace(args, plan);
    // The client is told the id before the sandbox exists.
    const id = args.value('id') ?? longerId();
    const { signal } = catchInterrupts();
    const [{ serve }, { Visit, offeredTools }] = await Promise.all([import('../../mcp/server.ts'), loadVisit()]);

    tell(`Serving sandbox ${id}. ${suggest(args, 'diff', id)} shows the work.`);
    await tellLeftOut(plan);
    const company = new Company([id, ...placeNames(args)]);
    const operands = [id, ...placeFlags(args)];
    const visit = new Visit({
      ...plan,
      ...setupOnStderr,
      provider,
      id,
      named: args.has('id'),
      sourceChosen: args.has('repo'),
      onBlocked: blockedTeller(args),
      onNotice: tell,
      company,
      will: lastWill({ node: process.execPath, script: process.argv[1] ?? '', operands, company: company.folder }),
      onFailure: (error) => {
        const message = `Cannot open sandbox ${id}. ${blame(error, plan).message}`;
        tell(message);
        return new SandboxError(error.code, message, { cause: error });
      },
    });
    const instructions = [
      `These tools work in a checkout of the user's repository, in sandbox ${id}. It is a copy: no other tool sees it, and the user's own files do not change. Give paths relative to its root.`,
      `When you finish, tell the user that ${suggest(args, 'diff', id)} gives the work as a patch for \`git apply\`.`,
    ].join('\n');
    const onError = ({ message }: Error): void => tell(message);
    await serve({ instructions, tools: offeredTools, call: visit.call.bind(visit), onError }, signal);

    if (await unwrap(visit.leave())) tell(`${keptNotice(args, id)} To go on with it, add --id ${id}.`);
    else if (!visit.failed) tell(`Sandbox ${id} held no work, and is gone.`);
    return visit.failed ? failed : 0;
  },
};

import { type Attempt, type Blocked, Company, lastWill, loadAttempts, type Wish } from '../../../core/command-kit.ts';
import { answer, listed } from '../answer.ts';
import type { Arguments } from '../arguments.ts';
import { blockedTeller } from '../blocked.ts';
import { pinCluster } from '../cluster.ts';
import type { Command } from '../command.ts';
import { tellFindings } from '../findings.ts';
import { agentFlags, blame, checkProgram, newSandboxFlags, planFrom, tellLeftOut } from '../plan.ts';
import { choosePlace, placeFlags, placeNames, suggest } from '../providers.ts';
import { setupOnStderr } from '../setup.ts';
import { catchInterrupts, columns, progress, tell } from '../terminal.ts';

const nonePassed = 1;

const resultOf = ({ result, program, check }: Attempt): string =>
  ({
    passed: 'passed',
    failed: `failed (exit ${check?.exitCode})`,
    unchanged: 'changed nothing',
    programFailed: `program failed (exit ${program?.exitCode})`,
    programTimedOut: 'program timed out',
    checkTimedOut: 'check timed out',
    interrupted: 'interrupted',
    error: 'error',
  })[result];

const sizeOf = ({ change }: Attempt): string =>
  change ? `${change.files} ${change.files === 1 ? 'file' : 'files'} +${change.insertions} -${change.deletions}` : '-';

function timeOf({ program, check }: Attempt): string {
  const seconds = Math.round(((program?.durationMs ?? 0) + (check?.durationMs ?? 0)) / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

function table(attempts: readonly Attempt[], winner: Attempt | undefined): string {
  const notesOf = (one: Attempt): string[] => [
    ...(one === winner ? ['winner'] : []),
    ...(one.result !== 'passed' && one.check?.exitCode === 0 ? ['check passes'] : []),
    ...(one.program?.outOfMemory || one.check?.outOfMemory ? ['out of memory'] : []),
    ...(one.change?.binaryLines ? ['binary files'] : []),
    ...(one.editedTests.length > 0 ? [`edited tests: ${listed(one.editedTests, 3)}`] : []),
  ];
  const rows = attempts.map((one) => [one.id, resultOf(one), sizeOf(one), timeOf(one), notesOf(one).join('; ')]);
  return columns([['ATTEMPT', 'RESULT', 'CHANGE', 'TIME', 'NOTES'], ...rows]);
}

const asJson = ({ findings, ...one }: Attempt): object => ({
  ...one,
  notInPatch: [...findings.saved, ...findings.unsaved],
});

function tellOutcome(args: Arguments, attempts: readonly Attempt[], winner: Attempt | undefined): void {
  for (const one of attempts) {
    if (one === winner || one.findings.stranded.length > 0) tellFindings(args, [one.id], one.findings);
  }
  const kept = attempts.filter((one) => one.kept).map(({ id }) => id);
  if (kept.length > 0) tell(`Stopped and kept: ${kept.join(', ')}. Remove them with ${suggest(args, 'rm', ...kept)}.`);
  const example = (winner ?? attempts[0])?.id ?? '';
  tell(
    `For any attempt, ${suggest(args, 'diff', example)} gives the patch, and ${suggest(args, 'logs', example)} the output.`,
  );
  if (winner?.editedTests.length) {
    tell(`The winner edited tests, or what the check runs: ${listed(winner.editedTests, 12)}. Read that first.`);
  }
  tell(winner ? `Take the winner with ${suggest(args, 'apply', winner.id)}.` : 'No attempt passed.');
}

export const tryCommand: Command = {
  name: 'try',
  usage: '[-n <count>] --check <command> [flags] (--agent <name> -- <prompt> | -- <program> [arguments...])',
  summary: 'Run a program several times side by side, and name the smallest change that passes a check.',
  flags: ['attempts', 'check', ...agentFlags, ...newSandboxFlags, 'env', 'secret', 'forward', 'timeout', 'id', 'keep'],
  takesProgram: true,

  async run(args) {
    const { checkOf, readCount, tryAttempts } = await loadAttempts();
    const count = readCount(args.value('attempts') ?? '3');
    const plan = await planFrom(args, true);
    const check = checkOf(plan);
    await checkProgram(args, plan, 'unattended');
    await pinCluster(args);
    const { provider } = choosePlace(args, plan);
    await tellLeftOut(plan);
    const interrupts = catchInterrupts(() => tell(`The attempts stop, and ${suggest(args, 'ls')} shows those kept.`));
    const willFor = (id: string): ((wish: Wish) => Promise<void>) =>
      lastWill({
        node: process.execPath,
        script: process.argv[1] ?? '',
        operands: [id, ...placeFlags(args)],
        company: new Company([id, ...placeNames(args)]).folder,
      });
    const [tellBlocked, blockedHosts] = [blockedTeller(args), new Set<string>()];
    const onBlocked = (blocked: Blocked): void => {
      if (!blockedHosts.has(blocked.needs.join())) tellBlocked({ ...blocked, sandboxId: undefined });
      blockedHosts.add(blocked.needs.join());
    };
    let left = count;

    progress('Creating the sandboxes');
    const tried = await tryAttempts({
      ...{ provider, plan, check, count, willFor, onBlocked, ...setupOnStderr },
      words: args.argv,
      id: args.value('id'),
      keep: args.has('keep'),
      interrupt: interrupts.signal,
      onSetupForEach: () => tell('This place cannot copy a sandbox, so the set-up runs for each attempt.'),
      onStarted: (ids) => {
        tell(`Started ${ids.join(', ')}.`);
        progress(`${left} at work`);
      },
      onFinished: (one) => {
        tell(`${one.id}: ${resultOf(one)}.${one.error ? ` ${one.error}` : ''}`);
        left -= 1;
        progress(`${left} at work`);
      },
    });
    if (tried.isErr()) {
      if (interrupts.exitCode) return interrupts.exitCode;
      throw blame(tried.error, plan);
    }
    const { attempts, winner } = tried.value;
    await answer(args, { winner: winner?.id ?? null, attempts: attempts.map(asJson) }, table(attempts, winner));
    tellOutcome(args, attempts, winner);
    return interrupts.exitCode ?? (winner ? 0 : nonePassed);
  },
};

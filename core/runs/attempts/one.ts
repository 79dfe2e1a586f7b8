import { posix } from 'node:path';
import { attempt, unwrap } from '../../support/errors/result.ts';
import type { Checkout, Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { noFindings } from '../../workspace/saved/findings.ts';
import { lendAccess } from '../access.ts';
import { noteEnded, noteWorking } from '../activity.ts';
import { programFor } from '../agents/program.ts';
import { whileWatching } from '../blocked.ts';
import { runInForeground } from '../foreground.ts';
import { handOver } from '../hand-over.ts';
import { longerId } from '../ids.ts';
import { openForward } from '../ports/open.ts';
import { placeholders } from '../secrets.ts';
import { type StartPlace, startPlace } from '../start-place.ts';
import { type Change, editedTests } from './edited-tests.ts';
import type { Runner } from './field.ts';
import { verdictOf } from './judge.ts';
import { logPaths, withLog } from './logs.ts';
import { countLines } from './size.ts';
import type { Attempt, Trial } from './types.ts';

type Progress = { -readonly [Key in keyof Attempt]: Attempt[Key] };
type Command = StartPlace & { readonly argv: string[] };

const checkoutOf = ({ plan }: Trial, sandbox: Sandbox): Promise<Checkout> =>
  unwrap(plan.workspace.open({ sessionId: 'try', sandbox, resume: true }));

/** Does all that can fail before a program starts, and gives that program. */
export async function ready(trial: Trial, { sandbox }: Runner, number: number): Promise<Command> {
  const { plan, words } = trial;
  const { directory } = await checkoutOf(trial, sandbox);
  const env = { ...plan.env, SANDBAY_ATTEMPT: `${number}` };
  const place = await unwrap(startPlace(sandbox, directory, plan.subfolder, env));
  for (const port of plan.forward) await openForward(sandbox, port);
  return { ...place, ...(await unwrap(programFor(sandbox, plan, { words, place, mode: 'unattended' }))) };
}

const runLogged = (
  { plan, interrupt, onBlocked }: Trial,
  sandbox: Sandbox,
  command: Command,
  path: string,
): Promise<NonNullable<Attempt['program']>> =>
  withLog(path, (log) =>
    whileWatching(sandbox, onBlocked, async () => {
      const began = performance.now();
      const rest = { stdin: '', stdout: log, stderr: log, timeoutMs: plan.timeoutMs, interrupt, endJobs: true };
      const { exit } = await unwrap(runInForeground(sandbox, { ...command, ...rest }));
      return { ...exit, durationMs: Math.round(performance.now() - began) };
    }),
  );

const reader =
  (sandbox: Sandbox, checkout: Checkout): Change['read'] =>
  (path, when) =>
    (when === 'before'
      ? checkout
          .exec(own({ argv: ['git', 'cat-file', 'blob', `${checkout.base}:${path}`] }))
          .map(({ exitCode, stdout }) => (exitCode === 0 ? stdout : undefined))
      : sandbox
          .readFile({ path: posix.join(checkout.directory, path), length: 2 ** 20 })
          .map((bytes) => new TextDecoder().decode(bytes))
    ).unwrapOr(undefined);

/** Measures the work, and saves it unless the sandbox must stay. */
async function secure(trial: Trial, { sandbox, will }: Runner, checkout: Checkout, made: Progress): Promise<void> {
  const files = await unwrap(checkout.changedFiles());
  const { findings, saved } = await unwrap(
    handOver(sandbox, checkout, trial.keep, (patch) =>
      attempt(async () => {
        made.change = { files: files.length, ...(await countLines(patch)) };
      }),
    ),
  );
  made.findings = findings;
  made.kept = saved === undefined;
  // From here on the sandbox would only hide the saved patch, behind one with the check's files in it.
  if (saved) await will('discard');
  const paths = files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : path));
  made.editedTests = await editedTests({ paths, read: reader(sandbox, checkout) }, trial.check, trial.plan.subfolder);
}

/** The check runs what the agent wrote, so it gets only the secrets whose variables its command names. */
async function runCheck(trial: Trial, sandbox: Sandbox, checkout: Checkout, made: Progress): Promise<void> {
  const { plan, check } = trial;
  const words = new Set(check.match(/\w+/g));
  const secrets = plan.access.secrets.filter(({ name }) => words.has(name));
  await unwrap(lendAccess(sandbox, { ...plan.access, secrets }));
  for (const port of plan.forward) await openForward(sandbox, port);
  const env = { ...plan.env, ...placeholders(secrets), SANDBAY_ATTEMPT: `${made.attempt}` };
  const place = await unwrap(startPlace(sandbox, checkout.directory, plan.subfolder, env));
  made.check = await runLogged(trial, sandbox, { ...place, argv: ['sh', '-c', check] }, made.logs.check);
}

/** A sandbox that stays must not keep what the check writes. */
async function checkApart(trial: Trial, sandbox: Sandbox, checkout: Checkout, made: Progress): Promise<void> {
  if (!sandbox.capabilities.snapshots) {
    const checkpoint = await unwrap(checkout.checkpoint());
    return runCheck(trial, sandbox, checkout, made).finally(() => unwrap(checkout.restore({ checkpoint })));
  }
  const copy = await unwrap(sandbox.fork({ id: longerId() }));
  const will = trial.willFor(copy.id);
  await will('discard');
  try {
    await runCheck(trial, copy, await checkoutOf(trial, copy), made);
  } finally {
    await copy.destroy().map(() => will('nothing'));
  }
}

async function work(trial: Trial, runner: Runner, program: Command, made: Progress): Promise<void> {
  await runner.will('stop');
  await noteWorking(runner.sandbox);
  made.program = await runLogged(trial, runner.sandbox, program, made.logs.program);
  // This ends all that the program left running, and the gateway forgets its secrets.
  await unwrap(runner.sandbox.stop());
  const sandbox = await unwrap(trial.provider.resume({ id: made.id }));
  runner.sandbox = sandbox;
  const checkout = await checkoutOf(trial, sandbox);
  await secure(trial, runner, checkout, made);
  if (made.kept) await noteEnded(sandbox, made.program.exitCode);
  if (!trial.interrupt.aborted) await (made.kept ? checkApart : runCheck)(trial, sandbox, checkout, made);
}

/** Runs one attempt to its end, whatever fails. Its sandbox is then gone, with its patch saved, or else stopped. */
export async function runAttempt(trial: Trial, runner: Runner, program: Command, number: number): Promise<Attempt> {
  const { id } = runner.sandbox;
  const untouched = { editedTests: [], kept: true, findings: noFindings };
  const made: Progress = { attempt: number, id, result: 'error', logs: logPaths(id), ...untouched };
  const worked = await attempt(() => work(trial, runner, program, made));
  if (trial.interrupt.aborted && made.check?.exitCode !== 0) made.result = 'interrupted';
  else if (worked.isOk()) made.result = verdictOf(made);

  const ended = await (made.kept ? runner.sandbox.stop() : runner.sandbox.destroy());
  if (ended.isOk()) await runner.will('nothing');
  const failure = [worked, ended].find((result) => result.isErr());
  if (failure?.isErr() && failure.error.code !== 'Aborted') made.error = failure.error.message;
  return made;
}

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { StoredRecord } from '../grounds/ground.ts';
import * as work from '../workload.ts';
import { check, type History, successes, tried } from './verdict.ts';

// These checks read the disk itself, and use nothing of Sandbay's.

const read = (path: string): string | undefined => (existsSync(path) ? readFileSync(path, 'latin1') : undefined);

export const checkoutOf = ({ ground }: History): string => join(ground.rootOf(work.ids.sandbox), work.ids.session);

/** The remains of an interrupted write are no part of the work. */
export const filesIn = (directory: string): work.Files =>
  new Map(
    readdirSync(directory)
      .filter((name) => name !== '.git' && !/^\.sandbay-.*\.tmp$/.test(name))
      .map((name) => [name, read(join(directory, name)) ?? '']),
  );

export function writeFiles(directory: string, files: work.Files): void {
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory);
  for (const [name, content] of files) writeFileSync(join(directory, name), content);
}

export const checkKeepsake = ({ ground }: History, id: string): void =>
  check(read(join(ground.rootOf(id), 'keepsake')) === work.keepsake, 'lost write', `the keepsake of "${id}"`);

export const checkFreshCheckout = (history: History): void =>
  check(isDeepStrictEqual(filesIn(checkoutOf(history)), work.sourceFiles), 'half-written file', 'in the checkout');

export function checkPatch(history: History, patch: string): void {
  writeFiles(work.paths.applied, history.plan.operation === 'update' ? work.userFiles : work.sourceFiles);
  const applied = patch ? spawnSync('git', ['apply'], { cwd: work.paths.applied, input: patch }) : undefined;
  check(!applied || applied.status === 0, 'wrong patch', `git refuses it: ${applied?.stderr}`);
  check(!patch.includes('.sandbay-'), 'wrong patch', 'it holds a temporary file');
  const isRight = isDeepStrictEqual(filesIn(work.paths.applied), filesIn(checkoutOf(history)));
  check(isRight, 'wrong patch', `it does not lead to the checkout’s files: ${patch.match(/^diff .*/gm)}`);
}

function checkData({ plan, calls, ground }: History): void {
  const content = read(join(ground.rootOf(work.ids.sandbox), work.dataFile(plan)));
  check(content !== undefined, 'lost write', 'the file is gone');
  const version = Number(/\d+/.exec(content)?.[0] ?? 0);
  check(content === work.contentOf(version), 'half-written file', `${content.length} bytes of version ${version}`);
  const allowed = calls.flatMap(({ journal }) => [journal.writing, journal.written]);
  if (calls.every(({ journal }) => journal.written === undefined)) allowed.push(0);
  check(allowed.includes(version), 'lost write', `the file has version ${version}, not one of ${allowed}`);
}

function checkCommand({ plan, calls, ground }: History): void {
  const runs = read(join(ground.rootOf(work.ids.sandbox), 'runs')) ?? '';
  check(runs === '' || runs === 'ran\n', 'wrong result', `the command left ${JSON.stringify(runs)}`);
  const ran = calls[0]?.journal.ran;
  if (ran === undefined || (ran.outcome === 'signaled' && plan.rival)) return;
  // A command shares its host's shortage, and may fail of it.
  const isShort = plan.first?.fault === 'full disk' || plan.first?.fault === 'host descriptors';
  if (isShort && ran.exitCode !== 7 && ran.exitCode !== 0) return;
  check(ran.exitCode === 7 && ran.stdout === 'done\n' && runs !== '', 'wrong result', JSON.stringify(ran));
}

function checkRecord({ calls }: History, record: StoredRecord): void {
  const stored = [...record.ports, ...record.envNames, ...(record.secretHosts ?? [])];
  for (const { ports = [], envName, secretHost } of calls.map(({ journal }) => journal)) {
    const lost = [...ports, envName, secretHost].filter((value) => value !== undefined && !stored.includes(value));
    check(lost.length === 0, 'lost write', `sandbox.json lacks ${lost}`);
  }
}

/** Holds what is on the disk against what the callers were told. */
export function checkFiles(history: History): void {
  const { plan, calls, ground } = history;
  const { sandbox, fork } = work.ids;
  const isNew = tried(history, 'create', 'template');
  const record = ground.recordOf(sandbox);
  check(successes(history, 'create') < 2 && successes(history, 'fork') < 2, 'wrong result', 'both won the id');
  if (plan.rival === plan.operation) {
    const needed = ['create', 'fork', 'destroy', 'branch'].includes(plan.rival) ? 1 : 2;
    check(successes(history, plan.rival) >= needed, 'wrong result', 'a call failed only because it had company');
  }
  const hasFork = tried(history, 'fork', 'template') && ground.recordOf(fork) !== undefined;
  check(hasFork || successes(history, 'fork') === 0, 'lost write', 'the fork is gone');
  if (hasFork) checkKeepsake(history, fork);
  if (successes(history, 'destroy') > 0) check(record === undefined, 'wrong result', 'it outlived its destroy');
  if (record === undefined) {
    const mayBeGone = tried(history, 'destroy') || (isNew && successes(history, 'create', 'template') === 0);
    check(mayBeGone, 'lost write', 'the sandbox is gone');
    return;
  }
  const isMissed = calls.some(({ operation, journal }) => operation === 'resume' && journal.error?.code === 'NotFound');
  check(!isMissed || tried(history, 'destroy'), 'wrong result', 'a resume did not find it');
  checkRecord(history, record);
  if (plan.operation !== 'create') checkKeepsake(history, sandbox);
  if (plan.operation === 'write') checkData(history);
  if (plan.operation === 'exec') checkCommand(history);
  if (successes(history, 'open') > 0) checkFreshCheckout(history);
  for (const { journal } of calls) if (journal.patch !== undefined) checkPatch(history, journal.patch);
}

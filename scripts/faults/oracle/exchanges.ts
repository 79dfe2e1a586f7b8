import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type Journal, succeeded } from '../journal.ts';
import type { Exchange } from '../plan.ts';
import { agentFiles, branch, conflicted, type Files, mergedFiles, paths, userFiles } from '../workload.ts';
import { checkoutOf, filesIn } from './files.ts';
import { check, type History } from './verdict.ts';

// These checks use the disk and plain git, and nothing of Sandbay's.

function git(repository: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', ['-C', repository, ...args], { encoding: 'latin1' });
  return status === 0 ? stdout : undefined;
}

const linesOf = (files: Files): Set<string> => new Set([...files.values()].flatMap((text) => text.split('\n')));

/** Each file is as it was or as it is to be, and no line that both have is missing. */
function checkTree(whose: string, directory: string, before: Files, after = before): void {
  const found = filesIn(directory);
  const [has, wanted] = [linesOf(found), linesOf(after)];
  for (const [name, content] of found) {
    const isWhole = content === before.get(name) || content === after.get(name);
    check(isWhole, 'half-written file', `${whose} ${name} ends with ${JSON.stringify(content.slice(-150))}`);
  }
  const lost = [...linesOf(before)].find((line) => wanted.has(line) && !has.has(line));
  check(lost === undefined, 'lost work', `${whose} files lack ${JSON.stringify(lost)}`);
  const isAsWanted = before !== after || isDeepStrictEqual(found, after);
  check(isAsWanted, 'lost work', `${whose} files are ${[...found.keys()]}, or an earlier version of one`);
}

/** The branch is not there, or has all of the agent's work, once. */
function checkBranch(repository: string, subjects: RegExp, acknowledged: readonly Journal[]): void {
  const tip = git(repository, 'rev-parse', '--verify', '--quiet', `refs/heads/${branch}`)?.trim();
  for (const { commit } of acknowledged) check(commit === tip, 'lost write', `the branch is at ${tip}, not ${commit}`);
  if (tip === undefined) return;
  const names = git(repository, 'ls-tree', '--name-only', tip)?.trim().split('\n') ?? [];
  const isRight = String(names) === String([...agentFiles.keys()].sort());
  const contents = git(repository, 'show', ...names.map((name) => `${tip}:${name}`));
  check(isRight && contents === names.map((name) => agentFiles.get(name)).join(''), 'lost work', 'on the branch');
  const log = git(repository, 'log', '--format=%s', tip) ?? '';
  check(subjects.test(log), 'wrong result', `the branch has the commits ${JSON.stringify(log)}`);
}

/** Holds both sides' work against what the calls acknowledged. Without one that did, each file may be old or new. */
export function checkExchange(history: History, operation: Exchange): void {
  const acknowledged = history.calls.flatMap((call) =>
    call.operation === operation && succeeded(call.journal) ? call.journal : [],
  );
  const checkSide = (whose: string, directory: string, own: Files, merged: Files | false): void =>
    checkTree(whose, directory, (acknowledged.length > 0 && merged) || own, merged || own);
  checkSide('the user’s', paths.source, userFiles, operation === 'apply' && mergedFiles.apply);
  checkSide('the agent’s', checkoutOf(history), agentFiles, operation === 'update' && mergedFiles.update);
  const head = git(paths.source, 'log', '-1', '--format=%s');
  const staged = git(paths.source, 'diff', '--cached', '--name-only');
  const isAsLeft = `${head}${staged}` === (operation === 'update' ? 'User\n' : 'Base\nfile-4\n');
  check(isAsLeft, 'lost work', 'the user’s HEAD or index has changed');
  if (operation === 'branch') checkBranch(paths.source, /^Uncommitted work .*\nAgent\nBase\n$/, acknowledged);
  else if (operation === 'publish') checkBranch(paths.bare, /^Work\nBase\n$/, acknowledged);
  else {
    const base = operation === 'update' ? git(paths.source, 'rev-parse', 'HEAD')?.trim() : undefined;
    for (const { commit, conflicts } of acknowledged) {
      check(commit === base, 'wrong result', `the base is ${commit}`);
      check(String(conflicts) === conflicted, 'wrong result', `the conflicts are said to be "${conflicts}"`);
    }
  }
}

/** Once the call was repeated, nothing of an interrupted one is left, and the agent has its commit. */
export function checkRepeated(history: History, operation: Exchange, journal: Journal): void {
  checkExchange({ ...history, calls: [...history.calls, { operation, journal: { ...journal, ended: 0 } }] }, operation);
  const left = readdirSync(paths.source).filter((name) => name.startsWith('.sandbay'));
  check(left.length === 0, 'half-written file', `the user is left with ${left}`);
  const log = history.ground.git('log', '--format=%s');
  check(log === `Agent\n${operation === 'update' ? 'User\n' : ''}Base`, 'lost work', `the agent’s commits are ${log}`);
  const staged = history.ground.git('diff', '--cached', '--name-only');
  check(staged === '', 'wrong result', `the agent’s index differs from its commit in ${staged}`);
}

import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { Result } from 'neverthrow';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CheckoutUpdateInput, Updated } from '../../support/generated/types.ts';
import { exits } from '../exits.ts';
import { narrow, type Repository, type Session, sessionName, sessionsDirectory, withBases } from '../layout.ts';
import type { Planned } from '../plan.ts';
import { recordText } from '../record.ts';
import { noteChange } from '../size.ts';
import type { Origin } from '../sources/origin.ts';
import { execStep, removeTransferFiles, type Step, stepFailure, temporaryPath } from '../step.ts';
import { type Resolved, supply } from '../supply.ts';
import { publishedBranch } from './branch.ts';
import script from './update.sh.ts';

export interface Outcome {
  /** The whole session, with its new bases. */
  readonly session: Session;
  readonly updated: Updated;
}

function originOf(planned: readonly Planned[], { path, base }: Repository, input: CheckoutUpdateInput): Origin {
  const origin = planned.find(({ key }) => key === path)?.origin;
  if (!origin) {
    const message = `Cannot update: the workspace that opened this checkout has no source for ${JSON.stringify(path)}. Open the session from one that has.`;
    throw new SandboxError('Unsupported', message);
  }
  return input.branch === undefined ? origin : publishedBranch(origin, base, input.branch, input.remote);
}

/** To the scripts this is another opening, whose base is the new commit. */
const arriving = (session: Session, repository: Repository, { commit }: Resolved): Session => ({
  ...narrow(session, { ...repository, base: commit }),
  instance: randomBytes(16).toString('hex'),
});

function pathsIn(report: string, kind: string, folders: ReadonlyMap<number, string>): string[] {
  const paths = [...report.matchAll(/(?<=^|\n)(\w+) (\d+) ([^\n]+)/g)].flatMap(([, found, index, line = '']) => {
    const folder = folders.get(Number(index));
    return found === kind && folder !== undefined ? posix.join(folder, line.replaceAll('\x01', '\n')) : [];
  });
  return [...new Set(paths)].sort();
}

/** Gives the bases before and after, and the report that update.sh wrote. With no `after`, the bases were stale. */
async function move(
  session: Session,
  sources: readonly (Resolved | undefined)[],
  { branch, signal }: CheckoutUpdateInput,
): Promise<{ before: string[]; after?: string[]; report: string }> {
  const { sandbox, format, sessionId, instance, directory, repositories } = session;
  const path = temporaryPath(sandbox);
  const record = recordText(sandbox, { format, sessionId, instance, directory, repositories });
  const starts = sources.flatMap((source) => source?.startArguments ?? ['', '', '', '']);
  const known = branch && repositories.find((_, index) => sources[index])?.base;
  const step: Step = { name: 'update', script, args: [record, path, known ?? '', ...starts], signal };
  const done = [path];
  try {
    const result = await unwrap(execStep(session, step));
    if (result.exitCode === exits.busy) {
      const message = `Cannot update: ${result.stderr.trim()}, and try again. Nothing was changed.`;
      throw new SandboxError('WorkspaceFailed', message, {
        details: { step: 'update', sessionId, stderr: result.stderr },
      });
    }
    const bases = result.stdout.trim().split('\n');
    if (result.exitCode === exits.overtaken) return { before: bases, report: '' };
    if (result.exitCode !== 0) throw stepFailure(session, step, result);
    const report = new TextDecoder().decode(await unwrap(sandbox.readFile({ path, signal })));
    // Until here a caller that dies leaves the report to the next one.
    const name = session.name ?? sessionName(sessionId);
    done.push(`${sessionsDirectory(sandbox)}/${name}/updated.${posix.basename(path)}`);
    return { before: bases.slice(0, repositories.length), after: bases.slice(repositories.length), report };
  } finally {
    await removeTransferFiles(sandbox, ...done);
  }
}

/** Updates the repository at the path `only`, or else all of them. */
export async function update(
  session: Session,
  planned: readonly Planned[],
  only: string | undefined,
  input: CheckoutUpdateInput,
): Promise<Outcome> {
  const { sandbox, sessionId, repositories, settings } = session;
  const isChosen = ({ path }: Repository): boolean => only === undefined || path === only;
  if (input.remote !== undefined && input.branch === undefined)
    throw new SandboxError('InvalidInput', 'update: `remote` says where `branch` is. Give both, or neither.');
  if (input.branch !== undefined && repositories.filter(isChosen).length > 1) {
    const message = 'Cannot update several repositories to one `branch`. Call `update` on each of `repositories`.';
    throw new SandboxError('Unsupported', message);
  }
  const origins = repositories.map((one) => (isChosen(one) ? originOf(planned, one, input) : undefined));
  const resolved = await Promise.all(
    origins.map((origin) => origin && supply(origin, { sandbox, sessionId, signal: input.signal }, settings)),
  );
  const sources = resolved.map((one) => one?.unwrapOr(undefined));
  try {
    const all = Result.combine(resolved.filter((one) => one !== undefined));
    if (all.isErr()) throw all.error;
    for (const [index, repository] of repositories.entries()) {
      const source = sources[index];
      if (source) await unwrap(source.fill(arriving(session, repository, source)));
    }
  } finally {
    await Promise.all(sources.map((source) => source?.release?.()));
  }

  const { before, after, report } = await move(session, sources, input);
  if (!after) return update(withBases(session, before), planned, only, input);
  const now = withBases(session, after);
  await noteChange(sandbox);
  const chosen = [...now.repositories.entries()].filter(([, repository]) => isChosen(repository));
  const folders = new Map(chosen.map(([index, { path }]) => [index, only === undefined ? path : '.']));
  return {
    session: now,
    updated: {
      moved: chosen.flatMap(([index, { path, base }]) => {
        const from = before[index] ?? base;
        return from === base ? [] : { repository: path, from, to: base };
      }),
      changed: pathsIn(report, 'changed', folders),
      conflicts: pathsIn(report, 'conflict', folders),
    },
  };
}

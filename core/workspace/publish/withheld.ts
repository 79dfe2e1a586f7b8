import { unwrap } from '../../support/errors/result.ts';
import type { Session } from '../layout.ts';
import { runStep, withTransferFile } from '../step.ts';
import withheldScript from './withheld.sh.ts';

export interface Change {
  readonly path: string;
  readonly oldMode: string;
  readonly oldId: string;
  readonly mode: string;
  readonly id: string;
}

/** Reads git's raw diff, made with `-z`. */
export const parseChanges = (raw: string): Change[] =>
  [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', oldId = '', id = '', path = '']) => ({ path, oldMode, oldId, mode, id }),
  );

export const lineOf = ({ mode, id, path }: Change): string => `${mode} ${id}\t${path}\0`;

/**
 * The agent's `git add` takes what a patch leaves out: local and included files, and what a template's set-up wrote.
 * This gives what knows them among the changes from the base to a commit.
 */
export async function readWithheld(
  session: Session,
  name: 'publish' | 'changes',
  signal?: AbortSignal,
): Promise<(change: Change) => boolean> {
  const read = (path: string) =>
    session.sandbox.readFile({ path, signal }).map((bytes) => Buffer.from(bytes).toString('latin1'));
  return unwrap(
    withTransferFile(session.sandbox, (path) =>
      runStep(session, { name, script: withheldScript, args: [path], signal })
        .andThen(() => read(`${path}/local`))
        .andThen((names) =>
          read(`${path}/setup`).map((raw) => {
            const [local, setup] = [new Set(names.split('\0')), new Set(parseChanges(raw).map(lineOf))];
            return (change: Change) => local.has(change.path) || setup.has(lineOf(change));
          }),
        ),
    ),
  );
}

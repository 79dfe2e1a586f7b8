import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { baseOf } from '../layout.ts';
import { runStep, withTransferFile } from '../step.ts';
import { withIndex } from './attributes.ts';
import { type Draft, publishedTree } from './draft.ts';
import { exact } from './tree.ts';
import withheldScript from './withheld.sh.ts';

interface Change {
  readonly path: string;
  readonly oldMode: string;
  readonly mode: string;
  readonly id: string;
}

/** Gives the tree `onto`, with the paths as the agent's commit `source` has them, in their published form. */
export type Carry = (onto: string, paths: ReadonlySet<string>, source: string) => Promise<string>;

const submoduleMode = '160000';

const parse = (raw: string): Change[] =>
  [...raw.matchAll(/:(\d+) (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', id = '', path = '']) => ({
      path,
      oldMode,
      mode,
      id,
    }),
  );

const lineOf = ({ mode, id, path }: Change): string => `${mode} ${id}\t${path}\0`;

const changesBetween = async ({ repository }: Draft, from: string, to: string): Promise<Change[]> =>
  parse(await exact.run(repository, ['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to]));

export const pathsBetween = async (draft: Draft, from: string, to: string): Promise<Set<string>> =>
  new Set((await changesBetween(draft, from, to)).map(({ path }) => path));

async function changed({ repository, scratch }: Draft, tree: string, changes: readonly Change[]): Promise<string> {
  const index = withIndex(repository, join(scratch, 'carried'));
  await exact.run(index, ['read-tree', tree]);
  await exact.run(index, ['update-index', '-z', '--index-info'], changes.map(lineOf).join(''));
  return exact.run(index, ['write-tree']);
}

/** The agent's `git add` takes what a patch leaves out: local and included files, and what a template's set-up wrote. */
async function readWithheld({ session, repository: { signal } }: Draft): Promise<(change: Change) => boolean> {
  const read = (path: string) =>
    session.sandbox.readFile({ path, signal }).map((bytes) => Buffer.from(bytes).toString('latin1'));
  return unwrap(
    withTransferFile(session.sandbox, (path) =>
      runStep(session, { name: 'publish', script: withheldScript, args: [path], signal })
        .andThen(() => read(`${path}/local`))
        .andThen((names) =>
          read(`${path}/setup`).map((raw) => {
            const [local, setup] = [new Set(names.split('\0')), new Set(parse(raw).map(lineOf))];
            return (change: Change) => local.has(change.path) || setup.has(lineOf(change));
          }),
        ),
    ),
  );
}

function refusal(code: SandboxError['code'], { path: name }: Change, why: string): SandboxError {
  const path = Buffer.from(name, 'latin1').toString();
  return new SandboxError(code, `Cannot publish ${JSON.stringify(path)}: ${why}`, { details: { path } });
}

/** `large` has the ids of the files that no patch can hold. */
export async function carrier(draft: Draft, large: ReadonlySet<string>): Promise<Carry> {
  const base = baseOf(draft.session);
  const isWithheld = await readWithheld(draft);
  return async (onto, paths, source) => {
    // The rules of earlier commits hold for this one's files too.
    const changes = (await changesBetween(draft, base, source))
      .filter(({ path }) => paths.has(path) || /(^|\/)\.gitattributes$/.test(path))
      .filter((change) => !isWithheld(change));
    for (const change of changes) {
      if (change.oldMode === submoduleMode) throw refusal('Unsupported', change, 'it is a submodule, and has changed.');
      if (large.has(change.id)) throw refusal('LimitExceeded', change, 'it is too large for a patch.');
    }
    // A repository that the agent made is a link to a commit that nobody has. The patch has its files.
    const files = changes.filter(({ mode }) => mode !== submoduleMode);
    const diff = [
      'diff-tree',
      '-r',
      '-M',
      '--patch',
      '--binary',
      '--full-index',
      base,
      await changed(draft, base, files),
    ];
    const tree = await publishedTree(draft, await buffer(exact.stream(draft.repository, diff)));
    const news = await changesBetween(draft, onto, tree);
    const own = news.filter(({ path }) => paths.has(path));
    return own.length === news.length ? tree : changed(draft, onto, own);
  };
}

import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { thorough } from '../../scripts/fixtures/thorough.ts';
import { createWorkspace, hostRepository } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { edit, editHelpers, firstFiles, localPaths } from './fixtures/edits.ts';
import { expectedTree, type Tree } from './fixtures/oracle.ts';
import { bench, run, sh } from './fixtures/repository.ts';

// For a longer search: PATCH_SEED=7 PATCH_RUNS=500 vitest run patches.property
const seed = Number(process.env.PATCH_SEED ?? 1);
const numRuns = Number(process.env.PATCH_RUNS ?? (thorough ? 12 : 4));

const scratch = bench();
const path = scratch.repository(firstFiles);
const workspace = createWorkspace({ source: hostRepository({ path }) });

function listed(cwd: string, script: string, input?: Uint8Array): Tree {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const output = execFileSync('sh', ['-ec', script], { cwd, env, input, encoding: 'latin1', stdio: 'pipe' });
  const entries = output.matchAll(/(1[02]\d+) (?:blob )?(\w+)(?: 0)?\t([^\0]+)\0/g);
  return new Map([...entries].map(([, mode, id, name]) => [name, `${mode} ${id}`]));
}
const base = listed(path, 'git ls-tree -rz HEAD');
const applied = (patch: Uint8Array) =>
  listed(path, `git read-tree HEAD; ${patch.length > 0 ? 'git apply --cached' : ':'}; git ls-files -sz`, patch);

/** A local path is as at `base`, unless a file now stands above or below it. */
function withoutLocal(tree: Tree, local: string[]): Tree {
  for (const name of local) tree.delete(name);
  const clashes = (name) =>
    [...tree.keys()].some((other) => name.startsWith(`${other}/`) || other.startsWith(`${name}/`));
  for (const name of local) if (base.has(name) && !clashes(name)) tree.set(name, base.get(name));
  return tree;
}

const rounds = fc.array(fc.array(edit, { minLength: 1, maxLength: 12, size: 'max' }), { minLength: 2, maxLength: 3 });

test(
  'after any edits the patch gives the same tree, and the agent’s index is untouched',
  async () => {
    let runs = 0;
    const sandbox = await scratch.sandbox();
    const property = fc.asyncProperty(fc.subarray([...localPaths]), rounds, async (local, scripts) => {
      const checkout = await unwrap(workspace.open({ sessionId: `s${runs++}`, sandbox }));
      for (const file of local) await unwrap(checkout.writeLocalFile({ path: file, content: 'secret\n' }));
      const index = await run(checkout, 'echo "$PWD/.git/index"');
      const indexState = () => [readFileSync(index, 'hex'), statSync(index).mtimeMs];
      try {
        for (const script of scripts) {
          const ran = await run(
            checkout,
            `set +e; ${editHelpers}{\n${script.join('\n')}\n} >&2; rm -f ~/ran; echo ~/ran`,
          );
          const before = indexState();
          const patch = await unwrap(checkout.changes());
          expect(indexState()).toEqual(before);
          expect(statSync(ran, { throwIfNoEntry: false })).toBeUndefined();
          const head = listed(checkout.directory, '! git rev-parse -q --verify HEAD >&2 || git ls-tree -rz HEAD');
          const tree = expectedTree(checkout.directory, new Set([...base.keys(), ...head.keys()]));
          const names = local.map((file) => Buffer.from(file).toString('latin1'));
          expect(applied(patch)).toEqual(withoutLocal(tree, names));
        }
      } finally {
        // Settings and branches are shared, and a run must replay alone.
        await run(checkout, 'rm -rf ~/.gitconfig ~/.config/git');
        sh(sandbox.root, 'rm -rf .sandbay/repositories .sandbay/sessions');
      }
    });
    await fc.assert(property, {
      seed,
      numRuns,
      includeErrorInReport: true,
      plugins: [fc.interruptAfterTimeLimit(numRuns * 10_000, { failOnInterrupt: true })],
    });
  },
  numRuns * 12_000,
);

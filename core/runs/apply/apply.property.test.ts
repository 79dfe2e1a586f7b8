import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { bench, sh } from '../../workspace/fixtures/repository.ts';
import { pair } from './fixtures/pair.ts';

// For a longer search: APPLY_SEED=7 APPLY_RUNS=500 vitest run apply.property
const seed = Number(process.env.APPLY_SEED ?? 1);
const numRuns = Number(process.env.APPLY_RUNS ?? (thorough ? 40 : 2));

const scratch = bench();
const start = 'mkdir d; for f in a b c d/e; do seq -f "$f %g" 12 >$f; done';
const names = ['a', 'b', 'c', 'd', 'n', 'a/in', 'd/e', 'd/n', 'n/in'];
const lineEdits = ['insert', 'replace', 'cut'];
const edit = fc.record({
  kind: fc.constantFrom(
    ...lineEdits,
    ...lineEdits,
    'add',
    'add',
    'delete',
    'rename',
    'binary',
    'crlf',
    'stage',
    'commit',
    'undo',
  ),
  file: fc.nat(20),
  line: fc.nat(20),
  name: fc.constantFrom(...names),
});
const edits = fc.array(edit, { minLength: 3, maxLength: 10, size: 'max' });
const rounds = fc.array(fc.record({ user: edits, agent: edits }), { minLength: 2, maxLength: 3 });

const filesIn = (top) =>
  readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => !relative(top, path).startsWith('.git/'))
    .sort();
const contentsOf = (top) => filesIn(top).map((path) => [path, readFileSync(path, 'utf8')]);
const linesIn = (top, pattern) => new Set(contentsOf(top).flatMap(([, text]) => text.match(pattern) ?? []));

/** Clears the way for a file. */
function free(top, name) {
  const path = join(top, name);
  if (existsSync(dirname(path)) && statSync(dirname(path)).isFile()) rmSync(dirname(path));
  rmSync(path, { recursive: true, force: true });
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

function perform(top, { kind, file, line, name }, text) {
  const files = filesIn(top);
  const path = files[file % files.length];
  if (kind === 'stage') return sh(top, 'git add -A');
  if (kind === 'commit') return sh(top, 'git add -A; git commit -qm more --allow-empty');
  if (kind === 'undo') return sh(top, 'git reset -q --hard; git clean -qfd');
  if (kind === 'add' || !path) return writeFileSync(free(top, name), `${text}\n`);
  if (kind === 'delete') return rmSync(path);
  if (kind === 'rename') {
    renameSync(path, join(top, 'moving'));
    return renameSync(join(top, 'moving'), free(top, name));
  }
  const lines = readFileSync(path, 'utf8').split('\n');
  if (kind === 'crlf') return writeFileSync(path, lines.join('\r\n').replaceAll('\r\r', '\r'));
  const added = { cut: [], binary: [`\0${text}`] }[kind] ?? [text];
  lines.splice(line % lines.length, kind === 'insert' ? 0 : 1, ...added);
  writeFileSync(path, lines.join('\n'));
}

test('whatever both sides edit, apply loses neither’s lines', { timeout: numRuns * 30_000 }, async () => {
  let checked = 0;
  const property = fc.asyncProperty(rounds, fc.boolean(), async (all, isDirty) => {
    const { path, sandbox, checkout, user, apply } = await pair(scratch, start, { dirty: isDirty ? 'seq 3 >>a' : '' });
    let count = 0;
    // The user may delete a line of the agent's once it has come.
    const discarded = new Set();
    for (const round of all) {
      const before = linesIn(path, /agent-\d+/g);
      for (const one of round.user) perform(path, one, `user-${count++}`);
      for (const one of round.agent) perform(checkout.directory, one, `agent-${count++}`);
      const left = linesIn(path, /agent-\d+/g);
      for (const line of before) if (!left.has(line)) discarded.add(line);
      const theirs = [...linesIn(checkout.directory, /agent-\d+/g)].filter((line) => !discarded.has(line));
      const wanted = [...linesIn(path, /user-\d+/g), ...theirs];
      const staged = user('git ls-files --stage');

      const { conflicts } = await apply();
      const found = linesIn(path, /(user|agent)-\d+/g);
      expect(wanted.filter((line) => !found.has(line))).toEqual([]);
      expect(user('git ls-files --stage')).toBe(staged);
      for (const conflict of conflicts.filter(({ kind }) => kind === 'markers'))
        expect(readFileSync(join(path, conflict.path), 'utf8')).toContain('<<<<<<< yours');
      checked += wanted.length;
    }
    const settled = contentsOf(path);
    expect(await apply()).toMatchObject({ files: [], conflicts: [] });
    expect(contentsOf(path)).toEqual(settled);
    await sandbox.destroy();
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
  expect(checked).toBeGreaterThan(numRuns);
});

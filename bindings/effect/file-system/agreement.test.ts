import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename } from 'node:path';
import * as NodeFileSystem from '@effect/platform-node/NodeFileSystem';
import { Effect, FileSystem } from 'effect';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchProvider } from '../../../core/supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { outcome, perform, programs } from './fixtures/operations.ts';
import { fileSystem } from './services.ts';

const numRuns = Number(process.env.SANDBAY_PROPERTY_RUNS ?? 60);
const seed = Number(process.env.SANDBAY_PROPERTY_SEED ?? 1);

function tree(path) {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  if (stats.isFile()) return { mode: stats.mode, names: stats.nlink, content: readFileSync(path, 'hex') };
  return {
    mode: stats.mode,
    entries: Object.fromEntries(readdirSync(path).map((name) => [name, tree(`${path}/${name}`)])),
  };
}

function look(stat, path) {
  try {
    return stat(path);
  } catch (error) {
    return error.code;
  }
}

/** Where Node has no one answer, or one that docs/effect.md declines to copy. */
function incomparable(root, [member, first, second]) {
  if (member === 'copy') {
    if (linksMeet(`${root}/${first}`, `${root}/${second}`)) return true;
    // Node looks at both paths at once, and reports the failure that comes first.
    const [from, to] = [first, second].map((name) => look(lstatSync, `${root}/${name}`));
    return from === 'ENOENT' && (to === 'ENOTDIR' || to === 'ELOOP');
  }
  if (member === 'readDirectory') return second.recursive && hasLoop(`${root}/${first}`);
  return (
    (member === 'copyFile' || (member === 'stream' && second.bytesToRead === 0)) &&
    look(statSync, `${root}/${first}`).isDirectory?.()
  );
}

function linksMeet(from, to) {
  const both = [look(lstatSync, from), look(lstatSync, to)];
  if (both.every((stats) => stats.isSymbolicLink?.())) return true;
  return (
    both.every((stats) => stats.isDirectory?.()) &&
    readdirSync(from).some((name) => linksMeet(`${from}/${name}`, `${to}/${name}`))
  );
}

function hasLoop(path, above = []) {
  const stats = look(statSync, path);
  if (!stats.isDirectory?.()) return false;
  return (
    above.includes(stats.ino) || readdirSync(path).some((name) => hasLoop(`${path}/${name}`, [...above, stats.ino]))
  );
}

test('random file operations give the values, error reasons and trees of @effect/platform-node', {
  timeout: 20_000 + numRuns * 500,
}, async () => {
  const sandbox = await unwrap(scratchProvider().provider.create());
  const ours = fileSystem(sandbox);
  const node = await Effect.runPromise(Effect.provide(FileSystem.FileSystem, NodeFileSystem.layer));
  const seen = new Set();

  const agrees = fc.asyncProperty(programs, async (program) => {
    const [left, right] = ['ours', 'node'].map((name) => realpathSync(mkdtempSync(`${sandbox.root}/${name}`)));
    for (const operation of program) {
      if (incomparable(right, operation)) continue;
      const [actual, expected] = await Promise.all([
        Effect.runPromise(outcome(perform(ours, left, (name) => `${basename(left)}/${name}`, operation))),
        Effect.runPromise(outcome(perform(node, right, (name) => `${right}/${name}`, operation))),
      ]);
      expect(actual, fc.stringify(operation)).toEqual(expected);
      expect(tree(left), fc.stringify(operation)).toEqual(tree(right));
      seen.add(expected.reason);
    }
    for (const root of [left, right]) rmSync(root, { recursive: true });
  });
  await fc.assert(agrees, { seed, numRuns, includeErrorInReport: true, endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining([undefined, 'NotFound', 'AlreadyExists', 'BadResource', 'Unknown']));
});

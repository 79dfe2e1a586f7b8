import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { compilePolicy } from '../../../core/gateway/policy.ts';
import { compileTransformations } from '../../../core/gateway/transformations.ts';
import {
  type ApprovalRule,
  type Checkout,
  createWorkspace,
  hostRepository,
  local,
  type Sandbox,
} from '../../../core/index.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { range, sh, times, useTool } from '../stage.ts';
import type { Job } from './measure.ts';

const fresh = (sandbox: Sandbox): string => mkdtempSync(`${sandbox.root}/run-`);
const line = (index: number): string => `const value${index} = total;`;

function files(sandbox: Sandbox, count: number): string {
  const path = fresh(sandbox);
  for (const index of range(count)) writeFileSync(`${path}/${index}`, `${line(index)}\n`);
  return path;
}

function sourceFile(sandbox: Sandbox, lines: number): string {
  const path = `${fresh(sandbox)}/file`;
  writeFileSync(path, `${range(lines).map(line).join('\n')}\n`);
  return path;
}

async function repository(sandbox: Sandbox, count: number): Promise<() => Promise<Checkout>> {
  const path = files(sandbox, count);
  const commit = 'git -c user.name=Tester -c user.email=t@sandbay.invalid -c gc.auto=0 commit -qm Base';
  await sh({ exec: (input) => sandbox.exec({ ...input, cwd: path }) }, `git init -q && git add . && ${commit}`);
  const workspace = createWorkspace({ source: hostRepository({ path }) });
  return () => unwrap(workspace.open({ sandbox, sessionId: `of-${basename(path)}` }));
}

/** One change for every hundred lines. */
const patching = (heading: (index: number) => string): Job => ({
  size: 10_000,
  async prepare(size, sandbox) {
    const hunks = range(size / 100).map((n) => `${heading(100 * n)}\n-${line(100 * n + 1)}\n+changed`);
    const patch = ['*** Begin Patch', `*** Update File: ${sourceFile(sandbox, size)}`, ...hunks, '*** End Patch'].join(
      '\n',
    );
    return () => unwrap(useTool(sandbox, 'patch', { patch }));
  },
});

/** Ten files a directory, and a .gitignore for every hundred. The search has only these `programs` to choose from. */
const searching = (programs: string): Job => ({
  size: 5000,
  async prepare(size, sandbox) {
    const [path, PATH] = [fresh(sandbox), fresh(sandbox)];
    const link = `for tool in sh xargs find cut head awk tr git ${programs}; do ln -s "$(command -v $tool)" .; done`;
    await sh({ exec: (input) => sandbox.exec({ ...input, cwd: PATH, env: { PATH: process.env.PATH ?? '' } }) }, link);
    writeFileSync(`${path}/.gitignore`, 'node_modules/\n*.log\n/dist\n');
    for (const index of range(size)) {
      const [outer, inner] = [`${path}/${Math.floor(index / 100)}`, Math.floor(index / 10)];
      if (index % 10 === 0) mkdirSync(`${outer}/${inner}`, { recursive: true });
      if (index % 100 === 0) writeFileSync(`${outer}/.gitignore`, '*.tmp\n');
      writeFileSync(`${outer}/${inner}/${index}.ts`, `${line(index)}\n`);
    }
    const limited: Sandbox = { ...sandbox, exec: (input) => sandbox.exec({ ...input, env: { PATH } }) };
    return async () =>
      assert.match(
        await unwrap(useTool(limited, 'grep', { path, pattern: 'value7 .*total' })),
        /^[^\n]*7\.ts:1:[^\n]*$/,
      );
  },
});

export const jobs: Record<string, Job> = {
  searchWithGrep: searching('grep'),
  searchWithRipgrep: searching('rg'),
  directory: {
    size: 2000,
    async prepare(size, sandbox) {
      const path = files(sandbox, size);
      return async () => {
        assert.equal((await unwrap(sandbox.listDirectory({ path }))).length, size);
        await unwrap(useTool(sandbox, 'list_files', { path }));
        assert.match(await unwrap(useTool(sandbox, 'grep', { path, pattern: 'value7 ' })), /value7 /);
        await unwrap(sandbox.copy({ from: path, to: `${path}-copy`, recursive: true }));
        await unwrap(sandbox.remove({ path: `${path}-copy`, recursive: true }));
      };
    },
  },
  checkout: {
    size: 1000,
    async prepare(size, sandbox) {
      const open = await repository(sandbox, size);
      return async () => {
        const checkout = await open();
        await sh(checkout, 'for file in *0; do echo more >>"$file"; done');
        assert.equal((await unwrap(checkout.changedFiles())).length, size / 10);
        await unwrap(checkout.checkpoint());
      };
    },
  },
  patchLines: {
    size: 200_000,
    async prepare(size, sandbox) {
      const checkout = await (await repository(sandbox, 1))();
      await sh(checkout, `seq ${size} >new`);
      return async () => assert((await unwrap(checkout.changes())).length > 3 * size);
    },
  },
  outputBytes: {
    size: 10_000_000,
    prepare: async (size, sandbox) => async () => {
      const { stdout } = await unwrap(sandbox.exec({ command: `head -c ${size} /dev/zero`, maxOutputBytes: size }));
      assert.equal(stdout.length, size);
    },
  },
  listedSandboxes: {
    size: 20,
    async prepare(size, _sandbox, stage) {
      const provider = stage.provider();
      const present = (await unwrap(provider.list())).length;
      for (const _ of range(size - present)) await unwrap((await unwrap(provider.create())).close());
      return async () => assert.equal((await unwrap(provider.list())).length, size);
    },
  },
  killedChildren: {
    size: 100,
    async prepare(size, sandbox) {
      const child = await unwrap(
        sandbox.spawn({ command: `for _ in $(seq ${size}); do sleep 3600 & done; echo; wait` }),
      );
      await child.stdout.getReader().read();
      return () => unwrap(child.kill());
    },
  },
  killedCommands: {
    size: 50,
    async prepare(size, sandbox) {
      const children = await times(size, () => unwrap(sandbox.spawn({ argv: ['sleep', '3600'] })));
      return () => Promise.all(children.map((child) => unwrap(child.kill())));
    },
  },
  concurrentCommands: {
    size: 50,
    prepare: async (size, sandbox) => () => times(size, () => sh(sandbox, 'true')),
  },
  approvalRules: {
    size: 1000,
    async prepare(size, _sandbox, stage) {
      const rules = range(size).map((index): ApprovalRule => ({ prefix: `tool${index} run`, decision: 'deny' }));
      const sandbox = await unwrap(local({ directory: stage.storeOf('local'), approvals: { rules } }).create());
      const command = `${'echo fine; '.repeat(20)}tool${size - 1} run`;
      return () =>
        times(20, async () => assert.equal((await sandbox.exec({ command }))._unsafeUnwrapErr().code, 'Declined'));
    },
  },
  networkRules: {
    size: 1000,
    prepare: async (size) => async () => {
      const hosts = range(size).map((index) => `host-${index}.test`);
      const policy = compilePolicy({ mode: 'custom', allowedHosts: hosts });
      const rules = compileTransformations(
        hosts.map((host) => ({ match: { host }, transform: { headers: { Key: host } } })),
      );
      for (const host of hosts.slice(-100)) {
        assert.equal(policy.decide(host, undefined), undefined);
        assert.deepEqual(rules.headersFor({ host, port: 443 }, { method: 'GET', url: '/', headers: [] }, true), [
          ['Key', host],
        ]);
      }
    },
  },
  replacedLines: {
    size: 40_000,
    async prepare(size, sandbox) {
      const input = { path: sourceFile(sandbox, size), old_string: 'total', new_string: 'sum', replace_all: true };
      return () => unwrap(useTool(sandbox, 'edit_file', input));
    },
  },
  missedEdit: {
    size: 400_000,
    async prepare(size, sandbox) {
      const path = `${fresh(sandbox)}/file`;
      writeFileSync(
        path,
        range(size)
          .map((index) => `${index % 1000}\n`)
          .join(''),
      );
      const input = { path, old_string: range(5).map(line).join('\n'), new_string: '' };
      return async () => assert.equal((await useTool(sandbox, 'edit_file', input))._unsafeUnwrapErr().code, 'NotFound');
    },
  },
  patchedLines: patching(() => '@@'),
  anchoredLines: patching((index) => `@@ value${index} =`),
};

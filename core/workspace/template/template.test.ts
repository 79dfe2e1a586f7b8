import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { okAsync } from 'neverthrow';
import { afterAll, expect, test } from 'vitest';
import { createWorkspace, hostRepository, native, workingTree } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, changedPaths, run, sh } from '../fixtures/repository.ts';
import { withStock } from '../stock/stock.ts';

const scratch = bench();
const store = scratch.directory();
const jails = native({ directory: store });
const onLinux = test.runIf(process.platform === 'linux');
afterAll(async () => {
  for (const { id } of await jails.list().unwrapOr([])) await unwrap(jails.destroy({ id }));
});

async function start(provider, options, more = {}) {
  const workspace = createWorkspace(options);
  let output = '';
  const template = await unwrap(workspace.template({ onOutput: (chunk) => (output += Buffer.from(chunk)) }));
  const sandbox = await unwrap(provider.create({ template, ...more }));
  const checkout = await unwrap(workspace.open({ sessionId: 'work', sandbox }));
  return { workspace, sandbox, checkout, output };
}

onLinux(
  'set-up runs once for each lock file, and a later run has only its own source',
  { timeout: 60_000 },
  async () => {
    const path =
      scratch.repository(`mkdir web; echo 1 >web/yarn.lock; echo a >edited; echo a >untouched; echo a >rewritten
    printf 'deps\\n.env\\n' >.gitignore`);
    sh(path, 'mkdir drafts; echo first-run-only >drafts/note; echo first-run-key >.env');
    const setup = `echo "ran $(cat ~/.cache/yarn/seen ~/other 2>/dev/null) $AGENT_KEY"; mkdir -p deps ~/.cache/yarn
    cp web/yarn.lock ~/.cache/yarn/seen; echo stale >~/other; test -f .en?
    printf '#!/bin/sh\\ncat "%s/edited"' "$PWD" >deps/tool; chmod +x deps/tool; echo b >>rewritten`;
    const options = { source: workingTree({ path, include: ['.env'] }), setup };
    const times = 'stat -c %y untouched rewritten deps/tool';
    const first = await start(jails, options, { env: { AGENT_KEY: 'key' } });
    expect(first.output).toBe('ran  \n');
    expect(await run(first.checkout, 'cat drafts/note .env; echo $AGENT_KEY')).toBe(
      'first-run-only\nfirst-run-key\nkey',
    );
    await run(first.checkout, 'echo agent >~/.cache/yarn/seen; echo agent >deps/extra');

    const note = sh(path, 'git hash-object drafts/note; rm -r drafts; echo new >edited; echo second >.env');
    const { checkout, sandbox, output } = await start(jails, options);
    expect(output).toBe('');
    expect(await run(checkout, 'deps/tool; cat .env rewritten; ls . deps | xargs')).toBe(
      'new\nsecond\na\nb\n.: deps edited rewritten untouched web deps: tool',
    );
    expect(await run(checkout, times)).toBe(await run(first.checkout, times));
    await run(checkout, `test edited -nt deps/tool; if git cat-file -e ${note}; then exit 1; fi`);
    expect(await run(checkout, 'git status --short; git fsck')).toBe('M rewritten');
    expect(sh(sandbox.root, 'grep -rl first-run .. || echo nowhere')).toBe('nowhere');
    expect(sh(store, 'grep -rl first-run-key .snapshots || echo nowhere')).toBe('nowhere');
    expect(await changedPaths(checkout)).toEqual([]);

    sh(path, 'echo 2 >web/yarn.lock');
    expect((await start(jails, options)).output).toBe('ran 1 \n');
  },
);

onLinux('a later run finds neither the branch that was prepared on, nor commits after its own tag', async () => {
  const path = scratch.directory();
  const add = (name) => `echo ${name} >${name}; git add -A; git commit -qm ${name}`;
  const server = scratch.repository();
  sh(server, `git branch -m main; git tag old; ${add('later')}`);
  sh(path, `git clone -q "${server}" .; git switch -qc private; ${add('unpublished')}`);
  const from = (ref) => start(jails, { source: hostRepository({ path, ref }), setup: 'echo ran' });
  const objects = 'git fsck; cd ../.sandbay/sessions/work/*/ && git --git-dir=. cat-file --batch-all-objects --batch';
  await from('private');
  const main = await from('main');
  expect(main.output).toBe('');
  const seen = await run(main.checkout, objects);
  expect(seen).toContain('later');
  expect(seen).not.toContain('unpublished');
  expect(await run((await from('old')).checkout, objects)).not.toContain('later');
});

onLinux('with layered storage a session shares the prepared dependencies', { timeout: 60_000 }, async () => {
  const path = scratch.repository('mkdir src; echo a >src/a; echo node_modules >.gitignore');
  const setup = `mkdir node_modules; head -c 8M /dev/zero >node_modules/bulk; echo "cat '$PWD/src/a'" >node_modules/tool`;
  const layered = native({ directory: store, storage: 'layered' });
  const options = { source: hostRepository({ path }), setup };
  const [one, other] = [await start(layered, options), await start(layered, options)];
  expect(other.checkout.directory).toBe(join(other.sandbox.root, 'work'));
  // An overlay's own work directory is closed to its owner.
  expect(sh(other.sandbox.root, 'ls work/; find .. ! -readable -prune -o -name bulk -print')).not.toMatch(
    /node_modules|bulk/,
  );

  await run(one.checkout, 'rm -r node_modules; git mv src moved');
  expect(sh(path, 'git apply --summary', await unwrap(one.checkout.changes()))).toContain('rename src/a => moved/a');
  await unwrap(one.checkout.close());
  expect(await run(one.sandbox, 'ls')).toBe('');
  expect(await run(other.checkout, 'echo b >>src/a; sh node_modules/tool')).toBe('a\nb');

  // Without the link, the files are still somebody's work.
  await run(other.sandbox, 'rm work');
  await unwrap(other.checkout.close());
  const saved = await unwrap(withStock(other.sandbox, ({ beside }) => okAsync(beside.saved)));
  expect(saved).toEqual([expect.stringMatching(/prepared-.*src.a$/)]);
});

test('what set-up wrote is in the patch only once the agent has changed it', async () => {
  const path = scratch.repository('for name in kept changed removed own; do echo base >$name; done');
  const setup = 'for name in kept changed made "made é" dropped; do echo setup >>"$name"; done; rm removed; echo ran';
  const { checkout, workspace, sandbox, output } = await start(scratch.provider, {
    source: hostRepository({ path }),
    setup,
  });
  expect([output, await changedPaths(checkout)]).toEqual(['ran\n', []]);
  const since = await unwrap(checkout.checkpoint());
  await run(
    checkout,
    'for name in changed made own; do echo agent >>$name; done; rm dropped; git add -A; git commit -qm all',
  );
  const patch = await unwrap(checkout.changes());
  expect(await unwrap(checkout.changes({ since }))).toEqual(patch);
  expect(sh(path, 'git apply; git status --short; cat changed made', patch)).toBe(
    'M changed\n M own\n?? made\nbase\nsetup\nagent\nsetup\nagent',
  );
  sh(path, 'git config user.name Me; git config user.email me@example.com');
  await unwrap(checkout.publish({ branch: 'kept', message: 'Rest', remote: '.', keepCommits: true }));
  expect(sh(path, 'git log --format=%s --name-only main..kept')).toBe('all\n\nchanged\nmade\nown');
  await unwrap(checkout.restore());
  expect(await run(checkout, 'cat changed made dropped own; test ! -e removed')).toBe(
    'base\nsetup\nsetup\nsetup\nbase',
  );
  expect(await changedPaths(checkout)).toEqual([]);

  // The prepared files are taken, so this one runs the set-up itself.
  const second = await unwrap(workspace.open({ sessionId: 'second', sandbox }));
  expect([await run(second, 'cat kept'), await changedPaths(second)]).toEqual(['base\nsetup', []]);
});

test('several repositories and their submodules are adopted, unless a manifest has changed since', {
  tags: 'thorough',
}, async () => {
  const inner = scratch.repository('echo inner >file');
  const api = scratch.repository(`git -c protocol.file.allow=always submodule -q add "${inner}" lib; echo 1 >go.mod`);
  const workspace = createWorkspace({
    repositories: { 'services/api': hostRepository({ path: api }), web: hostRepository({ path: inner }) },
    setup: 'cat services/api/go.mod >>~/log; echo built >services/api/lib/out',
  });
  const template = await unwrap(workspace.template());
  const [fresh, stale] = await Promise.all([1, 2].map(() => unwrap(scratch.provider.create({ template }))));
  const look = 'cat ~/log web/file; cd services/api; cat lib/file lib/out; git -C lib status --short';
  const checkout = await unwrap(workspace.open({ sessionId: 'work', sandbox: fresh, directory: scratch.directory() }));
  expect([await run(checkout, look), await changedPaths(checkout)]).toEqual(['1\ninner\ninner\nbuilt\n?? out', []]);
  sh(api, 'echo 2 >go.mod; git commit -qam second');
  const again = await unwrap(workspace.open({ sessionId: 'work', sandbox: stale }));
  expect(await run(again, look)).toBe('1\n2\ninner\ninner\nbuilt\n?? out');
  expect(readdirSync(stale.root).sort()).toEqual(['.sandbay', 'work']);
});

onLinux('a failed set-up shows its output, names the blocked host, and keeps nothing', async () => {
  const directory = scratch.directory();
  const setup = 'echo "using $TOKEN"; git ls-remote -q http://blocked.invalid/ 2>/dev/null; exit 3';
  const workspace = createWorkspace({
    source: hostRepository({ path: scratch.repository() }),
    setup,
    setupEnv: { TOKEN: 'hunter2' },
  });
  let shown = '';
  const template = await unwrap(workspace.template({ onOutput: (chunk) => (shown += Buffer.from(chunk)) }));
  const created = await native({ directory }).create({ template: { ...template, network: { mode: 'deny-all' } } });
  const error = created._unsafeUnwrapErr();
  expect(error).toMatchObject({
    code: 'TemplateFailed',
    details: { exitCode: 3 },
  });
  expect(error.message).toContain('exited with 3. The network policy blocked "blocked.invalid:80".\nusing [TOKEN]');
  expect(shown).toBe('using [TOKEN]\n');
  expect(existsSync(join(directory, '.snapshots'))).toBe(false);
  expect(readdirSync(directory).filter((name) => name !== '.locks')).toEqual([]);
});

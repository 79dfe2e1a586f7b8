// What a release stored must open in every later one. If this fails, mend the code: the fixtures are frozen.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createWorkspace, defineSource, local, native } from '../../core/index.ts';
import { output } from '../../core/supervisor/confine/fixtures/harness.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { bench, run } from '../../core/workspace/fixtures/repository.ts';
import { thaw } from './frozen.ts';

const fixtures = join(import.meta.dirname, 'fixtures/stored');
const scratch = bench();
const text = (bytes) => new TextDecoder().decode(bytes);

const committed = `diff --git a/README.md b/README.md
index d44e18fb93b7107b5cd1b95d601591d77869a1b6..7c0983c560ef10143e34d93d95c4b428c919d404 100644
--- a/README.md
+++ b/README.md
@@ -1 +1,2 @@
 start
+committed
`;
const uncommitted = `diff --git a/notes.txt b/notes.txt
new file mode 100644
index 0000000000000000000000000000000000000000..2b14cb5b6471c8b527d696145e409ca8669f2718
--- /dev/null
+++ b/notes.txt
@@ -0,0 +1 @@
+uncommitted
`;

describe.for(readdirSync(fixtures))('the state in %s', (file) => {
  const top = scratch.directory();
  const directory = join(top, 'sandboxes');
  thaw(join(fixtures, file), directory, top);
  const [plain, jails] = [local({ directory }), native({ directory })];
  const needsJail = test.skipIf(process.platform !== 'linux');
  afterAll(async () => {
    for (const provider of [plain, jails])
      for (const { id } of await provider.list().unwrapOr([])) await unwrap(provider.destroy({ id }));
  });

  test('a local sandbox is listed, spared by prune, and resumed with its checkouts', async () => {
    expect(await unwrap(plain.list())).toMatchObject([{ id: 'plain', status: 'stopped' }]);
    expect(await unwrap(plain.prune({ olderThanMs: 0 }))).toContainEqual({
      kind: 'sandbox',
      name: 'plain',
      outcome: 'kept',
    });
    const sandbox = await unwrap(plain.resume({ id: 'plain' }));
    expect(sandbox).toMatchObject({ ports: [3000], missingEnv: ['TOKEN'] });

    const source = defineSource({ name: 'example', fetch: () => expect.unreachable('A resume needs no source.') });
    const workspace = createWorkspace({ source });
    const checkout = await unwrap(workspace.open({ sessionId: 'Fix/1', sandbox, resume: true }));
    expect(text(await unwrap(checkout.changes()))).toBe(committed + uncommitted);
    expect(await run(checkout, 'git log --format=%s; cat .env')).toBe('Committed\nStart\nLOCAL=1');

    const [, checkpoint] = /\/checkpoints\/([^"]+)"/.exec(readFileSync(join(fixtures, file), 'utf8'));
    expect(text(await unwrap(checkout.changes({ since: checkpoint })))).toBe(uncommitted);
    await unwrap(checkout.restore({ checkpoint }));
    expect(text(await unwrap(checkout.changes()))).toBe(committed);

    const { patch } = await unwrap(workspace.recover({ sessionId: 'closed', sandbox }));
    expect(text(patch)).toMatch(/^diff --git a\/README.md b\/README.md\ndeleted file .*\n-start\n$/s);
  });

  needsJail('a native sandbox is resumed in its jail, under its policy', async () => {
    expect(await unwrap(jails.list())).toMatchObject([{ id: 'jailed', status: 'stopped' }]);
    const sandbox = await unwrap(jails.resume({ id: 'jailed' }));
    expect(sandbox).toMatchObject({ capabilities: { isolation: true }, missingSecrets: ['api.allowed.invalid'] });
    expect(await output(sandbox, 'cat state; git ls-remote http://denied.invalid/')).toBe('after\n');
    expect(await unwrap(sandbox.listDenials())).toMatchObject([
      { host: 'denied.invalid', rule: 'not in allowedHosts' },
    ]);
  });

  const script = 'cat ~/tool; cd "$(cat prepared-in)" && ls; cat state';

  needsJail('a snapshot gives a sandbox, in which its old paths still lead somewhere', async () => {
    const listed = await unwrap(jails.listSnapshots());
    expect(listed).toMatchObject([{ kind: 'snapshot', label: 'before', source: 'jailed' }, { kind: 'template' }]);
    await using restored = await unwrap(jails.create({ snapshot: listed[0].id }));
    expect(await output(restored, script)).toBe('prepared\nprepared-in\nstate\nbefore\n');
  });

  // It was prepared with some caller's variables and all of this machine's network.
  needsJail('a template opens by its id, and is not handed to a create unasked', async () => {
    const { id } = (await unwrap(jails.listSnapshots())).find(({ kind }) => kind === 'template');
    await using copy = await unwrap(jails.create({ snapshot: id }));
    expect(await output(copy, script)).toBe('prepared\nprepared-in\n');
    const template = { identity: 'tools-1', prepare: ({ sandbox }) => sandbox.exec({ command: 'touch anew' }) };
    await using fresh = await unwrap(jails.create({ template }));
    expect(await output(fresh, 'ls')).toBe('anew\n');
  });
});

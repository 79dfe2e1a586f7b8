import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorkspace, hostRepository } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, run, sh } from '../fixtures/repository.ts';
import { stockOf } from '../fixtures/stock.ts';

const scratch = bench();
const path = scratch.repository(
  "mkdir src; echo a >src/a.ts; echo old >tracked.env; printf 'lib/\\nnode_modules\\ndist\\n*.env\\n*.log\\n' >.gitignore",
);
sh(path, 'echo secret >same.env; echo secret >changed.env');
const source = hostRepository({ path, include: ['same.env', 'changed.env'] });

test('ignored files and files beside the checkout are saved if written after the set-up, and apply with the patch', async () => {
  const sandbox = await scratch.sandbox();
  sh(sandbox.root, 'echo mine >earlier; touch -t 200001010000 earlier');
  const setup = 'mkdir -p node_modules/x; echo x | tee node_modules/x/same node_modules/x/fixed setup.log ../by-setup';
  const checkout = await unwrap(createWorkspace({ source, setup }).open({ sessionId: 'work', sandbox }));
  for (const local of ['late.env', 'tracked.env'])
    await unwrap(checkout.writeLocalFile({ path: local, content: 'x\n' }));
  await run(
    checkout,
    `mkdir src/lib; echo util >src/lib/util.ts; touch -t 200001010000 src/a.ts; mv src/a.ts src/lib/; echo b >src/b.ts
    for file in changed.env tracked.env node_modules/x/fixed ../notes.md; do echo new >$file; done
    touch -t 200001010000 ../notes.md
    printf '\\0' >"a b
.log"; ln -s /dev/zero link.log; mkfifo pipe.log
    git worktree add -q ../tree; echo new >../tree/tree.log`,
  );
  const { sessions, beside, stranded } = await stockOf(sandbox);
  const [{ patch, ignored }] = sessions;
  expect(stranded).toEqual([]);
  expect(beside).toMatchObject({ saved: ['beside-the-checkout/notes.md'], unsaved: [] });
  expect(ignored).toMatchObject({
    saved: [
      'a b\n.log',
      'changed.env',
      'link.log',
      'other-worktrees/work/0-tree/tree.log',
      'src/lib/a.ts',
      'src/lib/util.ts',
      'tracked.env',
      'node_modules/x/fixed',
    ],
    unsaved: [],
  });
  const clone = scratch.directory();
  sh(clone, `git clone -q '${path}' .; git apply`, Buffer.from(patch + ignored.patch + beside.patch));
  expect(sh(clone, 'cat src/b.ts src/lib/* tracked.env beside-the-checkout/*')).toBe('b\na\nutil\nnew\nnew');
  expect(readdirSync(join(sandbox.root, '.sandbay/tmp'))).toEqual([]);

  await unwrap(checkout.close());
  const after = await stockOf(sandbox);
  expect(after.sessions).toMatchObject([{ closed: true, unread: true, patch, ignored }]);
  expect(after.beside.saved).toContain('beside-the-checkout/notes.md');
});

test('what is past the limit is only named, and crowds out no small file', async () => {
  const sandbox = await scratch.sandbox();
  const checkout = await unwrap(createWorkspace({ source }).open({ sessionId: 'work', sandbox }));
  await run(
    checkout,
    `mkdir -p node_modules/a node_modules/b src/lib/vendor dist; echo util >src/lib/util.ts
    (cd node_modules; echo a >a/index.js; cd b; seq 2600 | xargs touch)
    truncate -s 11M src/lib/vendor/blob; cd dist; seq -f %g.js 200 | xargs truncate -s 60K`,
  );
  const expected = { saved: ['src/lib/util.ts'], unsaved: ['dist/', 'src/lib/vendor/blob', 'node_modules/'] };
  expect(await stockOf(sandbox)).toMatchObject({ sessions: [{ unread: false, ignored: expected }], stranded: [] });
  await unwrap(checkout.close());
  expect((await stockOf(sandbox)).sessions).toMatchObject([{ closed: true, patch: '', ignored: expected }]);
});

test('a file between the repositories of a session outlasts its closing', async () => {
  const sandbox = await scratch.sandbox();
  const workspace = createWorkspace({ repositories: { 'services/api': source } });
  const checkout = await unwrap(workspace.open({ sessionId: 'work', sandbox }));
  await run(checkout, 'echo a >plan.md; echo b >services/notes.md; echo c >services/api/c.log');
  await unwrap(checkout.close());
  const [{ ignored }] = (await stockOf(sandbox)).sessions;
  expect(ignored.saved).toEqual(['plan.md', 'services/api/c.log', 'services/notes.md']);
  expect(ignored.patch).toContain('+++ b/services/api/c.log');
});

test('a sandbox without a session has a stock only from a given time on', async () => {
  const sandbox = await scratch.sandbox();
  writeFileSync(join(sandbox.root, 'new'), 'new\n');
  sh(sandbox.root, 'touch -t 200001010000 old');
  expect((await stockOf(sandbox)).beside.saved).toEqual([]);
  expect(readdirSync(sandbox.root)).toEqual(['new', 'old']);
  const { beside } = await stockOf(sandbox, { since: new Date(2001, 0) });
  expect(beside.saved).toEqual(['beside-the-checkout/new']);
  expect(beside.patch).toContain(`+${readFileSync(join(sandbox.root, 'new'))}`);
});

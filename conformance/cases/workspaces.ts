import {
  type Checkout,
  defineSource,
  hostRepository,
  sandboxRepository,
  type Template,
  type WorkspaceSource,
} from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, must, sameBytes } from '../support/assert.ts';
import { type Context, freshId } from '../support/context.ts';
import { commitAll, newRepository, repositoryHere } from '../support/repository.ts';

const tools = ['git'] as const;
/** What a workspace calls. */
const uses = ['Sandbox.readFile', 'Sandbox.readStream', 'Sandbox.writeFile', 'Sandbox.listDirectory'] as const;

const edits = String.raw`printf 'a\r\n\303\251' >> edited && chmod +x edited && mv moved renamed && ${commitAll} &&
rm removed && printf '\000\377\r\n' > 'bin ary' && ln -s edited link && : > empty`;

async function run(checkout: Pick<Checkout, 'exec'>, command: string): Promise<string> {
  const result = await must(checkout.exec({ command }));
  holds(`\`${command}\` in the checkout`, result.exitCode === 0, 'exit code 0', result);
  return result.stdout.trim();
}

async function sourceInside(t: Context): Promise<WorkspaceSource> {
  await t.sh(`mkdir source && cd source && ${newRepository}`);
  return sandboxRepository({ path: t.path('source') });
}

export const workspaces: readonly Case[] = [
  {
    id: 'workspace.patch',
    rule: 'A patch, and a published commit, give exactly the files of the checkout, less the local ones.',
    checks: [
      'Workspace.open',
      'Checkout.repository',
      ...(['exec', 'changes', 'changedFiles', 'writeLocalFile', 'publish'] as const).flatMap(
        (name) => [`Checkout.${name}`, `RepositoryCheckout.${name}`] as const,
      ),
    ],
    uses,
    tools,
    async run(t) {
      const here = await repositoryHere(t.defer);
      const workspace = t.workspace({ source: hostRepository({ path: here.path }) });
      const checkout = await must(
        workspace.open({ sandbox: t.sandbox, sessionId: freshId(), directory: t.path('work') }),
      );
      const repository = await must(checkout.repository({ name: '.' }));
      await run(checkout, edits);
      const tree = await run(repository, 'export GIT_INDEX_FILE="$PWD/../index"; git add -A && git write-tree');
      await must(checkout.writeLocalFile({ path: 'local', content: 'a' }));
      await must(repository.writeLocalFile({ path: 'local too', content: 'b' }));
      await t.prints('cat work/local "work/local too"', 'ab');
      for (const [branch, handle] of Object.entries({ checkout, repository })) {
        equal('The tree that the patch gives', await here.treeAfter(await must(handle.changes())), tree);
        equal(
          'The changed files',
          (await must(handle.changedFiles())).map(({ path, status }) => `${path} ${status}`).sort(),
          ['bin ary added', 'edited modified', 'empty added', 'link added', 'removed deleted', 'renamed renamed'],
        );
        await must(handle.publish({ branch, message: 'Work', keepCommits: handle === repository }));
        equal('The published tree', await here.sh(`git rev-parse '${branch}^{tree}'`), tree);
      }
    },
  },
  {
    id: 'workspace.relative-calls',
    rule: 'A checkout reads, writes and spawns relative to its directory, and what it writes is a change.',
    checks: (['readFile', 'writeFile', 'spawn'] as const).flatMap(
      (name) => [`Checkout.${name}`, `RepositoryCheckout.${name}`] as const,
    ),
    uses: [...uses, 'Workspace.open', 'Checkout.repository', 'Checkout.changedFiles', 'Sandbox.spawn'],
    tools,
    async run(t) {
      const workspace = t.workspace({ source: await sourceInside(t) });
      const session = { sandbox: t.sandbox, sessionId: freshId(), directory: t.path('work') };
      const checkout = await must(workspace.open(session));
      const repository = await must(checkout.repository({ name: '.' }));
      for (const [name, handle] of Object.entries({ checkout, repository })) {
        await must(handle.writeFile({ path: `new/${name}`, content: name }));
        sameBytes('The file', await must(handle.readFile({ path: `new/${name}` })), Buffer.from(name));
        const child = await must(handle.spawn({ argv: ['cat', name], cwd: 'new' }));
        equal('What a process reads there', await new Response(child.stdout).text(), name);
      }
      const changed = (await must(checkout.changedFiles())).map(({ path }) => path);
      equal('The changed files', changed, ['new/checkout', 'new/repository']);
    },
  },
  {
    id: 'workspace.resume',
    rule: 'A suspended session keeps its base, files and checkpoints. Closing removes it, and its patch can be recovered.',
    checks: [
      'Workspace.open',
      'Checkout.suspend',
      'Checkout.checkpoint',
      'Checkout.restore',
      'Checkout.close',
      'Workspace.recover',
    ],
    uses: [...uses, 'Checkout.exec', 'Checkout.changes'],
    sees: ['Closed'],
    tools,
    async run(t) {
      const workspace = t.workspace({ source: await sourceInside(t) });
      const session = { sandbox: t.sandbox, sessionId: freshId() };
      const first = await must(workspace.open({ ...session, directory: t.path('work') }));
      await run(first, 'echo early > edited');
      const checkpoint = await must(first.checkpoint());
      await run(first, `echo late > edited && ${commitAll}`);
      await must(first.suspend());
      await fails('A command after suspend', first.exec({ command: 'true' }), 'Closed');
      const second = await must(workspace.open({ ...session, resume: true }));
      has('The resumed checkout', second, { base: first.base, directory: first.directory });
      await t.prints('cat work/edited', 'late\n');
      await must(second.restore({ checkpoint }));
      await t.prints('cat work/edited', 'early\n');
      const patch = await must(second.changes());
      const text = String(Buffer.from(patch));
      holds('The patch', text.endsWith('-one\n+early\n'), 'the edit', text);
      await must(second.close());
      await t.lacks('After close', 'work/edited');
      sameBytes('The recovered patch', (await must(workspace.recover(session))).patch, patch);
    },
  },
  {
    id: 'workspace.update',
    rule: 'An update moves the base under the agent’s commits and edits. A conflict is a result, and keeps both sides.',
    checks: ['Checkout.update', 'RepositoryCheckout.update'],
    uses: [...uses, 'Workspace.open', 'Checkout.exec', 'Checkout.changedFiles', 'Checkout.repository'],
    tools,
    async run(t) {
      const workspace = t.workspace({ source: await sourceInside(t) });
      const checkout = await must(
        workspace.open({ sandbox: t.sandbox, sessionId: freshId(), directory: t.path('work') }),
      );
      const from = checkout.base;
      await run(checkout, `echo mine > mine && ${commitAll} && echo agent > edited`);
      await t.prints(`cd source && echo new > new && echo user > edited && ${commitAll}`, '');
      const updated = await must(checkout.update());
      const moved = [{ repository: '.', from, to: checkout.base }];
      has('The update', updated, { moved, changed: ['edited', 'new'], conflicts: ['edited'] });
      await t.prints('cd work && cat new && grep -cx -e agent -e user edited && git status -s', 'new\n2\n M edited\n');
      await run(checkout, 'echo user > edited');
      const repository = await must(checkout.repository({ name: '.' }));
      has('The next update', await must(repository.update()), { moved: [], conflicts: [] });
      const paths = (await must(checkout.changedFiles())).map(({ path }) => path);
      has('The patch', { paths }, { paths: ['mine'] });
    },
  },
  {
    id: 'workspace.template',
    rule: 'A session adopts what its workspace’s template set up. Paths from then still hold, and none of it is a change.',
    checks: ['Workspace.template', 'Workspace.open'],
    uses: [...uses, 'Provider.create', 'Checkout.exec', 'Checkout.changedFiles'],
    tools,
    async run(t) {
      const source = sandboxRepository({ path: 'source' });
      const workspace = t.workspace({ source, setup: 'echo ran >> log && ln -s "$PWD/edited" baked' });
      const template = await must(workspace.template());
      const prepare: Template['prepare'] = async (context) => {
        await must(context.sandbox.exec({ command: `mkdir source && cd source && ${newRepository}` }));
        return template.prepare(context);
      };
      const { sandbox } = await t.create({ template: { ...template, prepare } });
      const checkout = await must(workspace.open({ sandbox, sessionId: freshId() }));
      equal('The changes', await must(checkout.changedFiles()), []);
      equal('The files', await run(checkout, 'echo two > edited && cat log baked'), 'ran\ntwo');
    },
  },
  {
    id: 'workspace.saved',
    rule: 'A sandbox that is disposed leaves its patch on the caller’s side.',
    checks: ['Sandbox.dispose', 'SavedPatches.list', 'SavedPatches.read', 'SavedPatches.remove'],
    uses: [...uses, 'Provider.create', 'Provider.resume', 'Workspace.open', 'Checkout.exec', 'Checkout.changes'],
    tools,
    async run(t) {
      const { sandbox } = await t.create();
      const { id } = sandbox;
      await must(sandbox.exec({ command: `mkdir source && cd source && ${newRepository}` }));
      const workspace = t.workspace({ source: sandboxRepository({ path: 'source' }) });
      const checkout = await must(workspace.open({ sandbox, sessionId: freshId() }));
      await run(checkout, edits);
      const patch = await must(checkout.changes());
      await sandbox[Symbol.asyncDispose]();
      await fails('Resuming it', t.provider.resume({ id }), 'NotFound');
      const saved = t.savedPatches();
      sameBytes('The saved patch', await must(saved.read({ id })), patch);
      for (const { name } of await must(saved.list({ id }))) await must(saved.remove({ name }));
      await fails('Reading it once it is removed', saved.read({ id }), 'NotFound');
    },
  },
  {
    id: 'workspace.errors',
    rule: 'A failed fetch, a failed set-up and a lost checkout each have their code, and a lost one can be closed.',
    checks: ['Workspace.open', 'Workspace.close'],
    uses: [...uses, 'Checkout.changes', 'Sandbox.listDenials'],
    sees: ['WorkspaceFailed', 'SetupFailed', 'CheckoutLost'],
    tools,
    async run(t) {
      const session = { sandbox: t.sandbox, sessionId: freshId() };
      const input = { ...session, directory: t.path('work') };
      const down = defineSource({ name: freshId(), fetch: () => Promise.reject(new Error('The server is down.')) });
      await fails('A source that fails', t.workspace({ source: down }).open(input), 'WorkspaceFailed');
      const source = await sourceInside(t);
      const { details } = await fails(
        'A set-up that fails',
        t.workspace({ source, setup: 'exit 3' }).open(input),
        'SetupFailed',
      );
      has('Its details', details, { command: 'exit 3', exitCode: 3 });
      const workspace = t.workspace({ source });
      const checkout = await must(workspace.open(input));
      await t.sh('rm -rf work');
      await fails('The changes of a lost checkout', checkout.changes(), 'CheckoutLost');
      await must(workspace.close(session));
      await fails('Resuming a closed session', workspace.open({ ...session, resume: true }), 'CheckoutLost');
    },
  },
];

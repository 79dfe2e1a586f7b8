// Usage: tsx scripts/package/record-sessions.ts <name> [closed | updated]
// Freezes a sandbox's root with two sessions, open, closed or updated, as fixtures/sessions/<name>.json. Never edit one.
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { type Checkout, createWorkspace, defineSource, local } from '../../core/index.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { behindCheckout } from '../../core/workspace/checkout.ts';
import { noteHanded } from '../../core/workspace/update/handing.ts';
import { freeze } from './frozen.ts';

const name = process.argv[2];
if (!name) throw new Error('Give the fixture a name, such as that of the format.');
const top = await realpath(await mkdtemp(join(tmpdir(), 'sandbay-stored-')));
const repository = join(top, 'repository');
process.env.TZ = 'UTC';

const start = String.raw`
git init -q -b main; git config user.name Example; git config user.email example@example.invalid
echo start >README.md; echo '*.bin filter=lfs' >.gitattributes
oid=$(echo large | sha256sum | cut -c1-64)
store=.git/lfs/objects/$(echo $oid | cut -c1-2)/$(echo $oid | cut -c3-4)
mkdir -p $store; echo large >$store/$oid
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 6\n' $oid >data.bin
git add .; git commit -qm Start; git tag -am v1 v1`;

// Other sources are named after their path.
const source = defineSource({
  name: 'example',
  fetch({ sandbox, gitDirectory, ref }) {
    const script = 'git fetch -q --tags "$0" "main:$1"; cp -R "$0/.git/lfs" .';
    return unwrap(sandbox.exec({ argv: ['sh', '-ec', script, repository, ref], cwd: gitDirectory }));
  },
});

async function run(checkout: Checkout, script: string): Promise<void> {
  const { exitCode, stderr } = await unwrap(checkout.exec({ argv: ['sh', '-ec', script] }));
  if (exitCode !== 0) throw new Error(stderr);
}

try {
  await mkdir(repository);
  await execa({ cwd: repository, env: { GIT_CONFIG_GLOBAL: '/dev/null' } })`sh -ec ${start}`;
  const sandbox = await unwrap(local({ directory: join(top, 'sandboxes') }).create());
  try {
    const workspace = createWorkspace({ source, committer: { name: 'Agent', email: 'agent@example.invalid' } });
    for (const sessionId of ['one', 'two']) {
      const checkout = await unwrap(workspace.open({ sessionId, sandbox }));
      await run(checkout, `echo ${sessionId} >committed; git add .; git commit -qm Work; git branch ${sessionId}-side`);
      await unwrap(checkout.checkpoint());
      await run(checkout, `echo ${sessionId} | tee -a README.md >untracked; git stash -qu -m ${sessionId}`);
      await run(checkout, 'echo staged >staged; git add staged');
      await unwrap(checkout.writeLocalFile({ path: '.env', content: 'LOCAL=1\n' }));
      if (process.argv[3] === 'updated') {
        const session = behindCheckout(checkout)?.session;
        if (session) await noteHanded(session);
        await execa({ cwd: repository })`sh -ec ${`echo ${sessionId} >>news; git add .; git commit -qm News`}`;
        await unwrap(checkout.update());
      }
      if (process.argv[3] !== 'closed') continue;
      await run(checkout, 'echo changed >>.env');
      await unwrap(checkout.close());
    }
    freeze(join(import.meta.dirname, 'fixtures/sessions', `${name}.json`), sandbox.root, sandbox.root);
  } finally {
    await sandbox.destroy();
  }
} finally {
  await rm(top, { recursive: true, force: true });
}

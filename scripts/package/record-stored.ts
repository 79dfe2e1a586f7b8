// Usage: tsx scripts/package/record-stored.ts <name>
// Freezes what this release stores as fixtures/stored/<name>.json. Run it when a format is new, and never edit one.
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { type Checkout, createWorkspace, defineSource, local, native, type Sandbox } from '../../core/index.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { freeze } from './frozen.ts';

const name = process.argv[2];
if (!name) throw new Error('Give the fixture a name, such as the version of the release.');
const top = await realpath(await mkdtemp(join(tmpdir(), 'sandbay-stored-')));
const [directory, repository] = [join(top, 'sandboxes'), join(top, 'repository')];
// A jail's walls record the toolchains on PATH, and git the time zone.
Object.assign(process.env, { PATH: '/usr/bin:/bin', TZ: 'UTC' });

async function run(place: Sandbox | Checkout, script: string): Promise<void> {
  const { exitCode, stderr } = await unwrap(place.exec({ argv: ['sh', '-ec', script] }));
  if (exitCode !== 0) throw new Error(stderr);
}

async function work(sandbox: Sandbox): Promise<void> {
  const committer = { name: 'Agent', email: 'agent@example.invalid' };
  // Other sources are named after their path.
  const source = defineSource({
    name: 'example',
    fetch: ({ gitDirectory, ref }) =>
      unwrap(sandbox.exec({ argv: ['git', '-C', gitDirectory, 'fetch', '-q', repository, `main:${ref}`] })),
  });
  const workspace = createWorkspace({ source, committer, keepClosedMs: 2 ** 42 });
  const checkout = await unwrap(workspace.open({ sessionId: 'Fix/1', sandbox }));
  await run(checkout, 'echo committed >>README.md; git commit -qam Committed');
  await unwrap(checkout.checkpoint());
  await run(checkout, 'echo uncommitted >notes.txt');
  await unwrap(checkout.writeLocalFile({ path: '.env', content: 'LOCAL=1\n' }));
  const closed = await unwrap(workspace.open({ sessionId: 'closed', sandbox }));
  await run(closed, 'rm README.md');
  await unwrap(closed.close());
}

try {
  await mkdir(repository);
  const commit = 'git -c user.name=Example -c user.email=example@example.invalid commit -qm Start';
  const start = `git init -q -b main; echo start >README.md; git add .; ${commit}`;
  await execa({ cwd: repository, env: { GIT_CONFIG_GLOBAL: '/dev/null' } })`sh -ec ${start}`;

  const plain = await unwrap(local({ directory }).create({ id: 'plain', env: { TOKEN: 'not stored' }, ports: [3000] }));
  await work(plain).finally(() => plain.stop());

  const jailed = await unwrap(
    native({ directory }).create({
      id: 'jailed',
      network: { mode: 'custom', allowedHosts: ['*.allowed.invalid'], deniedCIDRs: ['192.0.2.0/24'] },
      template: {
        identity: 'tools-1',
        prepare: ({ sandbox }) => run(sandbox, 'echo prepared >~/tool; pwd >prepared-in'),
      },
    }),
  );
  try {
    const transform = { headers: { authorization: 'not stored' } };
    await unwrap(
      jailed.setRequestTransformations({ transformations: [{ match: { host: 'api.allowed.invalid' }, transform }] }),
    );
    await run(jailed, 'echo before >state');
    await unwrap(jailed.snapshot({ label: 'before' }));
    await run(jailed, 'echo after >state');
  } finally {
    await jailed.stop();
  }

  freeze(join(import.meta.dirname, 'fixtures/stored', `${name}.json`), directory, top);
} finally {
  await rm(top, { recursive: true, force: true });
}

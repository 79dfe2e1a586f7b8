import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gitRepository, unwrap } from '../../index.ts';
import { attempt } from '../../support/errors/result.ts';
import { gitServer } from '../fixtures/git-server.ts';
import { sh } from '../fixtures/repository.ts';
import { updates } from '../fixtures/updates.ts';

const { scratch, pair } = updates();

test('rivals publish one commit, and an update in the midst of a publish undoes nobody’s work', async () => {
  const root = scratch.directory();
  for (const role of ['AUTHOR', 'COMMITTER']) {
    vi.stubEnv(`GIT_${role}_NAME`, 'Caller');
    vi.stubEnv(`GIT_${role}_EMAIL`, 'caller@example.com');
  }
  vi.stubEnv('XDG_CACHE_HOME', root);
  const server = await gitServer({ root });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await server[Symbol.asyncDispose]();
  });
  // A publish asks for these once it has looked its base up.
  const credentials = vi.fn(async () => ({ token: 'any' }));
  const { checkout, agent, update } = await pair({
    source: (path) => {
      sh(root, `git clone -q --bare '${path}' remote`);
      return gitRepository({ url: `${server.origin}/remote`, credentials });
    },
  });
  const publish = (message) => checkout.publish({ branch: 'work', message });
  expect((await publish('Nothing')).error).toMatchObject({ code: 'NotFound', details: { reason: 'unchanged' } });

  await agent('echo one >one');
  const [first, second] = await Promise.all(['One', 'Other'].map((message) => unwrap(publish(message))));
  expect(first).toEqual(second);

  sh(root, 'git clone -q -b work remote clone; cd clone; touch review; git add .; git commit -qm Review; git push -q');
  await agent('echo two >two');
  credentials.mockImplementationOnce(() => update({ branch: 'work' }).then(() => ({ token: 'any' })));
  await unwrap(publish('Two'));
  expect(sh(join(root, 'remote'), 'git diff --name-only HEAD work')).toBe('one\nreview\ntwo');
});

test('an update that another has overtaken does not go back to the commit that it looked up', async () => {
  const sandbox = await scratch.sandbox();
  const exec = vi.fn(sandbox.exec);
  const { path, workspace, session, user, agent, update } = await pair({ within: { ...sandbox, exec } });
  const rival = await unwrap(workspace.open({ ...session, sandbox }));
  const work = { branch: 'work', remote: '.' };
  user('git switch -qc work; c First');
  // Its first command comes after the look-up.
  const overtake = async () => {
    user('touch second; c Second');
    await unwrap(rival.update(work));
  };
  exec.mockImplementationOnce((input) => attempt(overtake).andThen(() => sandbox.exec(input)));
  await update(work);
  expect(await agent('git rev-parse HEAD; ls second')).toBe(`${sh(path, 'git rev-parse work')}\nsecond`);
});

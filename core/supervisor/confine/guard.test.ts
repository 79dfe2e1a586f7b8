import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { failure } from '../store/fixtures/harness.ts';
import { git, output, scene, succeeding } from './fixtures/harness.ts';

test.skipIf(process.platform !== 'linux')('no command runs once a wall is lost from outside, on Linux', async () => {
  const { at, commit, create, provider } = scene({
    'project/.env': 'marker',
    'project/rules': 'marker',
    'project/deep/keys/key': 'marker',
  });
  const root = commit('project');
  const [env, rules, keys] = [at('project/.env'), at('project/rules'), at('project/deep/keys')];
  let sandbox = await create({ root, hidden: [env, keys], readable: [rules] });
  const resume = async () => {
    sandbox = await unwrap(provider().resume({ id: 'a' }));
    const closed = ['cat .env', 'echo >> rules', 'cat deep/keys/key', 'grep marker .git/config'];
    expect(await succeeding(sandbox, ['touch a', ...closed])).toEqual(['touch a']);
  };
  const save = (path) => execFileSync('sed', ['-i', 's/$/!/', path]);

  // Neither a change in place nor a neighbour's replacement drops a wall.
  writeFileSync(env, 'marker');
  git(root, 'config', 'user.name', 'Ann');
  expect(await output(sandbox, 'git config user.name')).toBe('Ann\n');

  // The jail ends without a call, and without the help of its host.
  const running = await unwrap(
    sandbox.spawn({ command: 'echo; read -r _; kill -STOP $PPID; echo > paused; sleep 300' }),
  );
  await running.stdout.getReader().read();
  await unwrap(running.write({ content: '\n' }));
  const waiting = failure(running.wait());
  await expect.poll(() => readFileSync(at('project/paused'), 'utf8'), { timeout: 10_000 }).toBe('\n');
  save(env);
  expect((await waiting).message).toContain(`a change to ${env} left it without its wall`);
  await resume();

  for (const change of [
    () => save(rules),
    () => {
      renameSync(at('project/deep'), at('old'));
      mkdirSync(keys, { recursive: true });
      writeFileSync(`${keys}/key`, 'marker');
    },
    () => rmSync(env),
    () => writeFileSync(env, 'marker'),
    () => git(root, 'config', 'core.hooksPath', '.husky/_'),
    () => git(root, 'remote', 'add', 'origin', 'https://marker@example.com/a.git'),
  ]) {
    change();
    expect((await failure(sandbox.readFile({ path: '.env' }))).message).toMatch(/without its wall. Resume/);
    await resume();
  }
});

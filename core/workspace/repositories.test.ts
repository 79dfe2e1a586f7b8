import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { createWorkspace, hostRepository, type Sandbox } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { listCheckouts } from './find.ts';
import { bench, changedPaths, run, sh } from './fixtures/repository.ts';

const scratch = bench();
const paths = { api: scratch.repository('seq 50 >a.txt'), billing: scratch.repository() };
const [api, billing] = [hostRepository({ path: paths.api }), hostRepository({ path: paths.billing })];
const workspace = createWorkspace({ repositories: { api: { source: api }, 'services/bil ling': billing } });
let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});

test('one patch covers every repository, and each has its own', async () => {
  const checkout = await unwrap(workspace.open({ sessionId: 'both', sandbox }));
  await run(checkout, 'mv api/a.txt api/b.txt; printf "\\0\\1" >"services/bil ling/bin"; ln -s api alias');
  for (const path of ['api/.env', 'alias/via', 'services/bil ling/README.md', 'outside']) {
    await unwrap(checkout.writeLocalFile({ path, content: 'secret' }));
  }
  expect(await unwrap(checkout.changedFiles())).toEqual([
    { repository: 'api', path: 'api/b.txt', status: 'renamed', previousPath: 'api/a.txt' },
    { repository: 'services/bil ling', path: 'services/bil ling/bin', status: 'added' },
  ]);
  const clones = `git clone -q '${paths.api}' api; git clone -q '${paths.billing}' 'services/bil ling'`;
  const applied = sh(scratch.directory(), `${clones}; git apply; ls api services/*`, await unwrap(checkout.changes()));
  expect(applied).toBe('api:\nb.txt\n\nservices/bil ling:\nREADME.md\nbin');

  const one = await unwrap(checkout.repository({ name: 'api' }));
  expect(one).toBe(checkout.repositories[0]);
  expect(one).toMatchObject({ directory: `${checkout.directory}/api`, base: sh(paths.api, 'git rev-parse HEAD') });
  expect(await unwrap(one.changedFiles())).toMatchObject([{ repository: 'api', path: 'b.txt' }]);
  expect(sh(scratch.directory(), `git clone -q '${paths.api}' .; git apply; ls`, await unwrap(one.changes()))).toBe(
    'b.txt',
  );
  expect((await checkout.repository({ name: 'web' }))._unsafeUnwrapErr().message).toContain('It has "api"');

  await unwrap(checkout.restore());
  expect(await changedPaths(checkout)).toEqual([]);
  await unwrap(checkout.close());
  expect(existsSync(checkout.directory)).toBe(false);
  expect((await one.changes())._unsafeUnwrapErr().code).toBe('Closed');
});

test('losing one checkout is named, and costs no work in the others', async () => {
  const where = { sessionId: 'partly', sandbox };
  await run(await unwrap(workspace.open(where)), 'echo work >api/work');
  rmSync(join(sandbox.root, 'partly/services'), { recursive: true });
  await expect(unwrap(workspace.open(where))).rejects.toMatchObject({
    code: 'CheckoutLost',
    details: { repository: 'services/bil ling' },
  });
  await unwrap(workspace.close(where));
  expect(Buffer.from((await unwrap(workspace.recover(where))).patch).toString()).toContain('+++ b/api/work');
});

test('repositoryPath holds the bare copy, and is never a directory of someone else’s', async () => {
  const repositoryPath = scratch.directory();
  const open = (sessionId, source, path) =>
    createWorkspace({ source, repositoryPath: path }).open({ sessionId, sandbox });
  expect(await run(await unwrap(open('placed', api, repositoryPath)), 'cat .git/objects/info/alternates')).toBe(
    `${repositoryPath}/objects`,
  );
  expect((await open('second', billing, repositoryPath))._unsafeUnwrapErr().code).toBe('AlreadyExists');
  expect((await open('third', api, paths.billing))._unsafeUnwrapErr().code).toBe('AlreadyExists');
  expect(readdirSync(paths.billing)).toEqual(['.git', 'README.md']);
});

test('a session needs only commands without input, and file reads and writes', async () => {
  const whole = await scratch.sandbox();
  const { id, root, readFile, writeFile } = whole;
  const exec = (input) => (input.stdin === undefined ? whole.exec(input) : expect.unreachable());
  const where = { sessionId: 'plain', sandbox: { id, root, exec, readFile, writeFile } as Sandbox };
  const checkout = await unwrap(workspace.open(where));
  await run(checkout, 'echo a >api/a');
  expect(await unwrap(listCheckouts(where.sandbox))).toHaveLength(1);
  const patch = await unwrap(checkout.changes());
  await unwrap(checkout.close());
  expect((await unwrap(workspace.recover(where))).patch).toEqual(patch);
  expect(readdirSync(join(root, '.sandbay/tmp'))).toEqual([]);
});

test.each([
  ['overlap', { repositories: { api, 'API/v2': billing } }],
  ['same source', { repositories: { one: api, two: api } }],
  ['relative path', { repositories: { '../up': api } }],
  ['relative path', { repositories: { '/top': api } }],
  ['relative path', { repositories: { 'a/.GIT': api } }],
  ['is empty', { repositories: {} }],
  ['exactly one', { source: api, repositories: { billing } }],
  ['repositories.api.setup', { repositories: { api: { source: api, setup: 1 } } }],
  ['belongs to each', { repositories: { api }, repositoryPath: 'bare' }],
])('options that cannot work are refused with "%s"', async (text, options) => {
  const result = await createWorkspace(options as never).open({ sessionId: 'bad', sandbox });
  expect(result._unsafeUnwrapErr()).toMatchObject({ code: 'InvalidInput', message: expect.stringContaining(text) });
});

import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { unwrap } from '../../support/errors/result.ts';
import { bench, sh } from '../fixtures/repository.ts';
import { clone } from './clone.ts';

const { repository, sandbox: newSandbox } = bench();
const sandbox = await newSandbox();
const failure = async (result) => (await result)._unsafeUnwrapErr();

test('a call fails when git does, and a url or ref is never an option', async () => {
  const input = { url: repository(), directory: 'never', depth: 1 };
  expect((await failure(clone(sandbox, { ...input, url: '--bare' }))).message).toContain("'--bare' does not exist");
  expect((await failure(clone(sandbox, { ...input, ref: '--bare' }))).message).toContain('--bare not found');
  expect((await failure(clone(sandbox, { ...input, depth: 0 }))).code).toBe('InvalidInput');
});

test('a token reaches the server, and no command line, file or error', async () => {
  const token = 'token-7f3a';
  const origin = repository();
  sh(origin, 'git update-server-info');
  let commandLines = '';
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    }
    commandLines ||= sh('/', 'ps -A -ww -o args');
    createReadStream(`${origin}/.git${request.url.split('?')[0]}`)
      .on('error', () => response.writeHead(404).end())
      .pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  await unwrap(sandbox.exec({ command: 'git config --global credential.helper store' }));

  await unwrap(clone(sandbox, { url: `http://${host}/`, auth: { token }, directory: 'a', depth: 'full' }));
  await unwrap(clone(sandbox, { url: `http://x-access-token:${token}@${host}/`, directory: 'b', depth: 'full' }));
  expect(commandLines).toContain(host);
  expect(commandLines).not.toContain(token);
  const search = await unwrap(sandbox.exec({ command: `cat a/README.md b/README.md; grep -rl ${token} . "$HOME"` }));
  expect(search.stdout).toBe('hello\nhello\n');

  const error = await failure(clone(sandbox, { url: `http://me:wrong-91c@${host}/`, directory: 'c', depth: 'full' }));
  expect(error.code).toBe('Authentication');
  expect(JSON.stringify([error.message, error.details])).not.toContain('wrong-91c');
});

import { once } from 'node:events';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { needsOf } from '../../core/runs/blocked.ts';
import { readSecret } from '../../core/runs/secrets.ts';
import { selfSigned } from '../../core/workspace/fixtures/certificate.ts';
import { Arguments } from './arguments.ts';
import { blockedNotice } from './blocked.ts';
import { run } from './commands/run.ts';
import { sh, user } from './fixtures/user.ts';
import { programPlanFrom } from './plan.ts';

const host = '127.0.0.2';

test('a secret is swapped in each header, what is blocked is told, and a stopped sandbox takes it again', async () => {
  const { home, env, sandbay } = user();
  const tls = selfSigned(home, host);
  const keys = [];
  const server = createServer(tls, ({ url, headers }, response) => {
    keys.push(headers[url.slice(1)]);
    response.end();
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  Object.assign(env, { KEY: 'first\r\n', NODE_EXTRA_CA_CERTS: tls.file });
  const send = (name, scheme = '') => `curl -fsS -H "${name}: ${scheme}$KEY" https://${host}:${port}/${name};`;
  const secret = ['--secret', `KEY@${host}`];
  const ranges = ['--allow-cidr', '127.0.0.2/31', '--deny-cidr', '127.0.0.3/32'];
  const script = [
    ...['x-api-key', 'api-key', 'x-goog-api-key', 'x-other'].map((name) => send(name)),
    ...['Bearer ', 'token '].map((scheme) => send('authorization', scheme)),
    `curl -s http://127.0.0.3:${port} http://127.0.0.4:${port} >/dev/null`,
  ];

  const first = await sandbay('run', '--keep', '--id', 'a', ...secret, ...ranges, ...sh(script.join('')));
  expect(keys, first.stderr).toEqual([
    'first',
    'first',
    'first',
    'sandbay-placeholder-KEY',
    'Bearer first',
    'token first',
  ]);
  expect(first.stderr).toContain('Blocked 127.0.0.3: refused by --deny-cidr 127.0.0.3/32\n');
  expect(first.stderr).toContain(
    `Blocked 127.0.0.4:${port}. To admit it, run \`sandbay allow a 127.0.0.4:${port}\`. Next time, add --allow-host 127.0.0.4:${port}\n`,
  );

  await sandbay('stop', 'a');
  env.KEY = '';
  expect((await sandbay('exec', 'a', '--', 'true')).stderr).toMatch(
    /^sandbay: .* your KEY for --secret.* Export it.\n$/,
  );
  env.KEY = 'second';
  const again = await sandbay('exec', 'a', ...sh(send('x-api-key')));
  expect([again.code, again.stderr, keys.at(-1)]).toEqual([0, '', 'second']);
});

test('a secret with a port is admitted and swapped on that port alone', async () => {
  const { home, env, sandbay } = user();
  const tls = selfSigned(home, host);
  const [keys, ports] = [[], []];
  for (const name of ['named', 'admitted', 'other']) {
    const server = createServer(tls, ({ headers }, response) => {
      keys.push(`${name} ${headers['x-api-key']}`);
      response.end();
    });
    await once(server.listen(0, host), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    ports.push(server.address().port);
  }
  Object.assign(env, { KEY: 'real', NODE_EXTRA_CA_CERTS: tls.file });
  const script = `curl -sk -H "x-api-key: $KEY" ${ports.map((port) => `https://${host}:${port}`).join(' ')}`;
  const access = ['--secret', `KEY@${host}:${ports[0]}`, '--allow-host', `${host}:${ports[1]}`];
  const { stderr } = await sandbay('run', ...access, ...sh(script));
  expect(keys, stderr).toEqual(['named real', 'admitted sandbay-placeholder-KEY']);
  expect(stderr).toContain(`Blocked ${host}:${ports[2]}`);
});

test('flags that cannot be enforced or understood fail before anything runs', async () => {
  const { sandbay, ids } = user();
  const refusals = {
    '--secret needs a jail': ['--on', 'local', '--secret', `MINE@${host}`],
    '--secret needs': ['--on', 'local', '--network', 'allow-all', '--secret', `MINE@${host}`],
    '--allow-cidr is not usable': ['--allow-cidr', '127.0.0.2/33'],
  };
  for (const [message, flags] of Object.entries(refusals)) {
    const { code, stderr } = await sandbay('run', ...flags, ...sh('echo I-ran'));
    expect([code, stderr]).toEqual([125, expect.stringContaining(message)]);
    expect(stderr).not.toContain('I-ran');
  }
  expect(await ids()).toEqual([]);
});

test.each([
  [['--secret', 'sk-the-key'], /^--secret must be NAME@HOST(?!.*sk-the-key)/],
  [['--secret', 'PATH@https://example.test/v1'], 'no scheme or path'],
  [['--secret', 'PATH@example.test:0'], 'from 1 to 65535'],
  [['--secret', 'PATH@@npm'], 'takes one host'],
  [['--secret', 'PATH@example.test', '--env', 'PATH'], 'Drop one of them'],
  [['--network', 'deny-all', '--allow-host', 'example.test'], 'admits nothing'],
  [['--allow-host', 'example.test:0'], 'cannot take "example.test:0". Its port must be one number from 1 to 65535'],
  [['--allow-host', '@rubygems'], 'The groups are @npm, '],
  [['--allow-host', '10.0.0.0/8'], 'belongs in --allow-cidr'],
  [['--allow-host', 'https://me:word@example.test'], /^(?!.*word).*no scheme or path/],
  [['--network', 'some'], 'allow-all or deny-all'],
])('%j is refused', (flags, message) => {
  expect(() => programPlanFrom(new Arguments(run, flags))).toThrow(message);
});

test.each([
  [undefined, 'not set'],
  [' \r\n', 'empty'],
  ['key\nmore', 'line break'],
])('the value %j is no secret', (KEY, message) => {
  expect(readSecret({ name: 'KEY', host }, { KEY }).error.message).toContain(message);
});

test.each([
  [{ host: 'a.invalid', port: 443 }, 'add --allow-host a.invalid'],
  [{ host: 'a.invalid', port: 22 }, 'add --allow-host a.invalid:22'],
  [{ host: 'a.invalid', port: 80, rule: 'port not allowed' }, 'add --allow-host a.invalid:80'],
  [{ host: 'db.internal', port: 5432 }, 'add --allow-host db.internal:5432'],
  [
    { host: 'a.invalid', port: 443, kind: 'address', address: 'fd00::1' },
    "add --allow-host a.invalid:443 --allow-host '[fd00::1]:443'",
  ],
  [{ host: 'a\x1b[2J\n\u009b$(b)', port: 80 }, 'Blocked a??2J????b?, which is not a host name.'],
])('the notice for %j offers every flag, and only for a plain name', async (denial, ending) => {
  const blocked = { ...denial, needs: await needsOf(denial) };
  expect(blockedNotice(blocked, { forNew: 'add' }).slice(-ending.length)).toBe(ending);
});

test('a blocked host is named while the program runs, once, and the flags that it gives admit it', async () => {
  const { start, sandbay } = user();
  const server = createPlainServer((_, response) => response.end('reached'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const ask = `curl -s --noproxy '' http://localhost:${server.address().port}/;`;
  const { child, seen, done } = start(['run', ...sh(`${ask} ${ask} cat`)]);
  await expect.poll(() => seen.stderr).toContain('Blocked localhost:');
  child.stdin.end();
  const notices = [...(await done).stderr.matchAll(/Blocked .*, add (.*)/g)];
  expect(notices).toHaveLength(1);
  expect((await sandbay('run', ...notices[0][1].split(' '), ...sh(ask))).stderr).toBe('reached');
});

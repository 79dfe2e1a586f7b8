import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { native } from '../../providers/native.ts';
import { unwrap } from '../../support/errors/result.ts';
import { output, scene, succeeding } from './fixtures/harness.ts';

describe.skipIf(process.platform !== 'linux')('what programs find in a jail, which needs Linux', () => {
  test('an ordinary user with a home, the usual temporary directories, and the processors', async () => {
    const { at, create } = scene({ 'files/a': 'a' });
    execFileSync('tar', ['--owner=4242', '--group=4242', '-cf', at('files/a.tar'), '-C', at('files'), 'a']);
    const sandbox = await create({ readable: [at('files')] });
    const facts = [
      'test "$(id -u)" != 0 && test "$(id -un) $USER" = "$LOGNAME $LOGNAME" && id -gn && test -x "$SHELL"',
      'test "$(getent passwd "$USER" | cut -d: -f6)" = "$HOME"',
      `tar -xf ${at('files/a.tar')} && test -O a`,
      'touch /var/tmp/a /dev/shm/a',
      'getent hosts "$(uname -n)"',
      'test ! -e /sys/class && test ! -e /sys/fs && test ! -e /var/lib',
    ];
    expect(await succeeding(sandbox, facts)).toEqual(facts);
    const online = '/sys/devices/system/cpu/online';
    expect(await output(sandbox, `cat ${online}`)).toBe(readFileSync(online, 'utf8'));
  });

  test('a store in /var/tmp, with a colon in its path, still gives the account its home', async () => {
    const directory = mkdtempSync('/var/tmp/sandbay:test-');
    const sandbox = await unwrap(native({ directory }).create());
    onTestFinished(async () => {
      await sandbox.destroy();
      rmSync(directory, { recursive: true });
    });
    const script = 'echo home > ~/a; cat "$(getent passwd "$USER" | cut -d: -f6)/a"; touch /var/tmp/a && echo written';
    expect(await output(sandbox, script)).toBe('home\nwritten\n');
  });

  test('its own server on [::1] answers a client that goes through the proxy', async ({ skip }) => {
    skip(!existsSync('/proc/net/if_inet6'), 'This kernel has no IPv6.');
    const program = `
      const ask = (options) => new Promise((done) => http.request({ host: '127.0.0.1', port: 23128, agent: false, ...options })
        .on('response', (reply) => reply.toArray().then((body) => done(reply.statusCode + ' ' + body.join('').slice(0, 8))))
        .on('connect', (reply) => done(reply.statusCode)).end(options.body));
      http.createServer(async (request, reply) => reply.end(request.url + (await request.toArray()).join(''))).listen(8080, '::1', async () => {
        for (const host of ['[::1]', 'localhost']) console.log(await (await fetch('http://' + host + ':8080/a')).text());
        console.log(await ask({ method: 'POST', path: 'http://[::1]:8080/b?c', body: 'd' }));
        for (const port of [8080, 8081, 99999]) console.log('' + await ask({ method: 'CONNECT', path: '[::1]:' + port }));
        // A registry's relay asks for its own port, and means the user's.
        console.log('' + await ask({ method: 'CONNECT', path: '[::1]:8080', headers: { Via: '1.1 sandbay' } }));
        process.exit();
      });`;
    const { stdout } = await unwrap((await scene().create()).exec({ argv: ['node', '-e', program] }));
    expect(stdout).toBe('/a\n/a\n200 /b?cd\n200\n403\n403\n403\n');
  });
});

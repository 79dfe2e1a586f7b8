import { randomUUID } from 'node:crypto';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, must } from '../support/assert.ts';

export const environment: readonly Case[] = [
  {
    id: 'env.no-leak',
    rule: 'The caller’s variables do not reach a command.',
    checks: ['Provider.create', 'Sandbox.exec'],
    async run(t) {
      const name = `CONFORMANCE_${randomUUID().slice(0, 8)}`;
      process.env[name] = 'leaked';
      t.defer(() => delete process.env[name]);
      await (await t.create()).prints('env | grep "^$NAME=" || echo unset', 'unset\n', { NAME: name });
    },
  },
  {
    id: 'env.layers',
    rule: 'A command’s variables lie on top of the sandbox’s, for that command only.',
    checks: ['Provider.create', 'Sandbox.exec'],
    async run(t) {
      const own = await t.create({ env: { A: 'sandbox', B: 'sandbox' } });
      await own.prints('echo "$A $B $C"; export A=changed', 'sandbox command new\n', { B: 'command', C: 'new' });
      await own.prints('echo "$A $B [$C]"', 'sandbox sandbox []\n');
    },
  },
  {
    id: 'env.exact-values',
    rule: 'Values arrive exactly, and the command’s own shell sees them.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const value = ' a\'b"c $(touch x) `touch x` \\ = é\n\n';
      await t.prints('printf %s "$V"; test ! -e x', value, { V: value });
      await t.prints('env | grep "^EMPTY="', 'EMPTY=\n', { EMPTY: '' });
      await t.sh('mkdir -p "$D"', { D: 'made/with space' });
      await t.sh('test -d "made/with space"');
    },
  },
  {
    id: 'env.withheld',
    rule: 'A command goes without the variables in `unsetEnv`, and without all but its own if `inheritEnv` is false.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const script = `echo "\${HOME+home} \${PATH+path} $OWN"`;
      const env = { OWN: 'own' };
      has('With unsetEnv', await t.exec(script, { env, unsetEnv: ['HOME'] }), { stdout: ' path own\n' });
      const alone = await must(t.sandbox.exec({ argv: ['/usr/bin/env'], env, inheritEnv: false }));
      const names = alone.stdout.split('\n').map((line) => line.split('=')[0]);
      // A provider may add variables of its own, such as one that marks the sandbox's processes.
      equal(
        'Without inheritEnv',
        names.filter((name) => name === 'HOME' || name === 'OWN'),
        ['OWN'],
      );
      await t.prints(script, 'home path own\n', env);
    },
  },
  {
    id: 'env.home',
    rule: 'HOME is writable, and is the same after a stop.',
    checks: ['Sandbox.exec'],
    uses: ['Sandbox.stop', 'Provider.resume'],
    async run(t) {
      const own = await t.create();
      const script = 'test -d "$HOME" && test -w "$HOME" && rm "$(mktemp)" && ls -di "$HOME"';
      const before = await own.sh(script);
      await must(own.sandbox.stop());
      await (await t.resume(own)).prints(script, before);
    },
  },
  {
    id: 'env.tmpdir',
    rule: 'TMPDIR is writable, and short enough for a socket in a folder below it.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const tmp = await t.sh(`tmp=\${TMPDIR:-/tmp}; rmdir "$(mktemp -d "$tmp/XXXXXX")" && printf %s "$tmp"`);
      // A socket's path has about 104 bytes, and programs add up to 48.
      holds('TMPDIR', Buffer.byteLength(tmp) <= 56, 'at most 56 bytes', tmp);
    },
  },
  {
    id: 'env.account',
    rule: 'USER is set, and the locale is UTF-8.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const user = await t.sh('printf %s "$USER"');
      holds('USER', user !== '', 'a name', user);
      // musl has no `locale`, and goes by the name.
      const encoding = await t.sh(`locale charmap 2>/dev/null || echo "\${LC_ALL:-\${LC_CTYPE:-$LANG}}"`);
      holds('The locale', /utf-?8/i.test(encoding), 'UTF-8', encoding);
    },
  },
  {
    id: 'env.resume',
    rule: 'Values last until a stop. Then resume names those missing, and takes them again.',
    checks: ['Provider.resume'],
    uses: ['Sandbox.stop'],
    async run(t) {
      const own = await t.create({ env: { A: 'one', B: 'two' } });
      const running = await t.resume(own);
      equal('missingEnv while it runs', running.sandbox.missingEnv, []);
      await running.prints('echo "$A $B"', 'one two\n');
      await must(own.sandbox.stop());
      const restarted = await t.resume(own, { A: 'again' });
      equal('missingEnv after a stop', restarted.sandbox.missingEnv, ['B']);
      await restarted.prints('echo "$A [$B]"', 'again []\n');
    },
  },
  {
    id: 'env.secrecy',
    rule: 'Values appear in no command line and no error.',
    checks: ['Provider.create', 'Sandbox.exec'],
    sees: ['NotFound'],
    tools: ['ps'],
    async run(t) {
      const secret = randomUUID();
      const own = await t.create({ env: { A: `${secret}-a` } });
      const env = { B: secret };
      await own.prints(
        'all=$(ps -A -ww -o args 2>/dev/null || ps -o args) && test -n "$all" || exit; case $all in *"$B"*) echo shown;; esac',
        '',
        env,
      );
      const error = await fails(
        'A missing cwd',
        own.sandbox.exec({ command: 'true', cwd: 'missing', env }),
        'NotFound',
      );
      const told = `${error.message} ${JSON.stringify(error)} ${error.cause}`;
      holds('The error', !told.includes(secret), 'no value of a variable', told);
    },
  },
];

import type { Case } from '../case.ts';
import { equal, eventually, fails, has, holds, must, promptly, sameBytes } from '../support/assert.ts';
import { inPieces, MiB, noise } from '../support/streams.ts';

export const exec: readonly Case[] = [
  {
    id: 'exec.result',
    rule: 'A failing command is a result, with its code and each output apart.',
    checks: ['Sandbox.exec'],
    async run(t) {
      for (const exitCode of [0, 3, 124, 255]) {
        const result = await t.exec(`printf out; printf err >&2; exit ${exitCode}`);
        has('The result', result, { outcome: 'exited', exitCode, stdout: 'out', stderr: 'err', truncated: false });
      }
      has('An unknown command', await t.exec('no-such-program-here'), { outcome: 'exited', exitCode: 127 });
    },
  },
  {
    id: 'exec.exact-text',
    rule: 'Output is exact: nothing is trimmed, no line end changes, and no character is split.',
    checks: ['Sandbox.exec'],
    async run(t) {
      await t.prints(String.raw`printf '\357\273\277 a\r\n\000b\n\n'`, '\uFEFF a\r\n\0b\n\n');
      await t.prints(String.raw`printf '\342\202'; sleep 0.1; printf '\254'`, '€');
      const { stdout } = await t.exec('yes é€ | head -n 200000');
      sameBytes('Long output', Buffer.from(stdout), Buffer.from('é€\n'.repeat(200_000)));
    },
  },
  {
    id: 'exec.argv',
    rule: 'Arguments reach the program as they are, with no shell.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const words = ['a b', '', '$HOME', '*', '\'"', '; exit 1', '-n', 'x\ny'];
      const result = await must(t.sandbox.exec({ argv: ['printf', '[%s]', ...words] }));
      equal('The arguments', result.stdout, words.map((word) => `[${word}]`).join(''));
    },
  },
  {
    id: 'exec.long-script',
    rule: 'A script that is too long for one argument runs, with its input and no arguments.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const text = `${'x'.repeat(60)} it's $1 "é😀" \\\n`.repeat(2600);
      const result = await t.exec(`cat >long <<'END'\n${text}END\necho "$#"; cat; exit 3`, { stdin: 'input' });
      has('The result', result, { exitCode: 3, stdout: '0\ninput', stderr: '' });
      await t.stores('long', Buffer.from(text));
    },
  },
  {
    id: 'exec.bash',
    rule: 'Where there is bash, it runs the command, without rc files.',
    checks: ['Sandbox.exec'],
    tools: ['bash'],
    async run(t) {
      await t.sh('for rc in .bashrc .bash_profile .profile; do echo "echo rc" > $rc; done');
      await t.prints('[[ -n $BASH_VERSION ]] && echo bash', 'bash\n', { HOME: t.directory });
    },
  },
  {
    id: 'exec.cwd',
    rule: 'A command starts in root, and a relative cwd resolves against root.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const { root } = t.sandbox;
      has('The default', await t.exec('pwd', { cwd: undefined }), { stdout: `${root}\n` });
      await t.sh('mkdir "a b"');
      const cwd = t.path('a b').slice(root.length + 1);
      has('A relative cwd', await t.exec('pwd', { cwd }), { stdout: `${t.path('a b')}\n` });
    },
  },
  {
    id: 'exec.cannot-start',
    rule: 'A command that cannot start is an error that says why.',
    checks: ['Sandbox.exec'],
    sees: ['NotFound', 'PermissionDenied', 'NotDirectory'],
    async run(t) {
      await t.sh('echo true > file');
      await fails('A missing program', t.sandbox.exec({ argv: ['no-such-program-here'] }), 'NotFound');
      await fails('A program with no x bit', t.sandbox.exec({ argv: [t.path('file')] }), 'PermissionDenied');
      await fails('A missing cwd', t.sandbox.exec({ command: 'true', cwd: t.path('missing') }), 'NotFound');
      await fails('A file as cwd', t.sandbox.exec({ command: 'true', cwd: t.path('file') }), 'NotDirectory');
    },
  },
  {
    id: 'exec.stdin-closed',
    rule: 'Standard input is closed unless given.',
    checks: ['Sandbox.exec'],
    async run(t) {
      has('cat', await promptly('cat with no stdin', t.exec('cat')), { exitCode: 0, stdout: '' });
    },
  },
  {
    id: 'exec.stdin',
    rule: 'Standard input arrives exactly, and a command may leave it unread.',
    checks: ['Sandbox.exec'],
    async run(t) {
      has('Text', await t.exec('cat', { stdin: 'a\nb\né' }), { stdout: 'a\nb\né' });
      const text = noise(MiB).toString('hex');
      const { stdout } = await t.exec('cat', { stdin: inPieces(Buffer.from(text)) });
      sameBytes('A stream', Buffer.from(stdout), Buffer.from(text));
      has('Unread input', await t.exec('exit 5', { stdin: text }), { exitCode: 5 });
    },
  },
  {
    id: 'exec.dev-streams',
    rule: '/dev/stdin, /dev/stdout and /dev/stderr work, as in a terminal.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const result = await t.exec('echo w >&2; echo x > /dev/stderr; cat /dev/stdin > /dev/stdout', { stdin: 'y' });
      has('The result', result, { exitCode: 0, stdout: 'y', stderr: 'w\nx\n' });
    },
  },
  {
    id: 'exec.output-cap',
    rule: 'Output past the cap keeps its head and tail, and says so.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const result = await t.exec('echo head; yes | head -n 100000; echo tail', { maxOutputBytes: 1000 });
      has('The result', result, { exitCode: 0, truncated: true });
      const { stdout } = result;
      holds('The output', /^head\n.*\d+.*tail\n$/s.test(stdout) && stdout.length < 1200, 'head, a count, tail', stdout);
      has('Output at the cap', await t.exec('printf 1234', { maxOutputBytes: 4 }), {
        stdout: '1234',
        truncated: false,
      });
    },
  },
  {
    id: 'exec.side-by-side',
    rule: 'Thirty commands run at once, each with its own output.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const numbers = Array.from({ length: 30 }, (_, index) => `${index}\n`);
      const all = Promise.all(
        numbers.map((N) => t.sh('printf %s "$N" >> began; until [ -e go ]; do sleep 1; done; printf %s "$N"', { N })),
      );
      const release = eventually(async () =>
        equal('Commands running at once', Number(await t.sh('cat began | wc -l')), 30),
      ).finally(() => t.sh('touch go'));
      equal('The outputs', (await Promise.all([all, release]))[0], numbers);
    },
  },
];

import { expect, test } from 'vitest';
import { Arguments } from './arguments.ts';
import { allCommands, commands } from './commands/index.ts';
import { run } from './commands/run.ts';
import { unknownCommand } from './help.ts';

test('each command is listed under its own name', async () => {
  expect((await allCommands()).map(({ name }) => name)).toEqual(Object.keys(commands));
});

test('flags can repeat, and the words after -- stay as they are', () => {
  const program = ['git', '--json', '--', '-h', ''];
  const args = new Arguments(run, ['--env', 'A=1', '--no-config', '--env=-B', '--', ...program]);
  args.check();
  expect([args.all('env'), args.has('no-config'), args.has('json'), args.argv]).toEqual([
    ['A=1', '-B'],
    true,
    false,
    program,
  ]);
});

test.for([
  [['--kep'], /^`run` has no flag --kep\. Did you mean --keep\?\n/],
  [['--secrte=sk-key'], /^`run` has no flag --secrte\. Did you mean --secret\?\n/],
  [['--keep=yes'], /^--keep takes no value/],
  [['--out'], /^--out needs a value/],
  [['--out='], /^--out needs a value/],
  [['-x'], /^`run` has no flag -x\. It takes .*--repo/],
])('%j is refused, and --json holds in spite of it', ([words, message]) => {
  const args = new Arguments(run, [...words, '--json', '--', 'true']);
  expect(() => args.check()).toThrow(message);
  expect(args.has('json')).toBe(true);
});

test('a mistyped command suggests the right one', () => {
  expect(unknownCommand('dif').message).toBe('There is no command "dif". Did you mean diff?');
  expect(unknownCommand('--verison').message).toContain('Did you mean --version?');
  for (const word of ['', '--', 'constructor'])
    expect(unknownCommand(word).message).toMatch(/^Start with one of start/);
});

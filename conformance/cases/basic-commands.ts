// The least that other frameworks promise of commands. No error code, pid or signal is expected.
import { setTimeout as delay } from 'node:timers/promises';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, Mismatch, must, promptly } from '../support/assert.ts';
import type { Inside } from '../support/inside.ts';
import { allText, readLines } from '../support/streams.ts';

/** Runs until its file is removed. */
const held = 'echo > hold; while [ -e hold ]; do sleep 0.1; done';

/** The work is in a child of the command's shell, as that of most commands is. */
const worker = `sh -c '${held}; echo > survived' > /dev/null 2>&1; true`;

async function expectEnded(t: Inside, what: string): Promise<void> {
  // A contract lets a kill return before the process has gone.
  await delay(1000);
  // The pause is many of a survivor's own steps, so it grows with the machine's load.
  const left = await t.sh('rm hold; for n in 1 2 3 4 5 6 7 8 9 10; do sleep 0.1; done; ls');
  if (left !== '') throw new Mismatch(`The work of ${what}`, 'it to have ended', 'a child that ran on');
}

export const basicCommands: readonly Case[] = [
  {
    id: 'basics.cwd',
    rule: 'A command starts in the root, or in the directory that it is given.',
    checks: ['Sandbox.exec'],
    async run(t) {
      await t.sh('mkdir "a b"; echo here > "a b/file"');
      has('A given directory', await t.exec('cat file', { cwd: t.path('a b') }), { stdout: 'here\n' });
      const fromRoot = `cat ".${t.path('a b/file').slice(t.sandbox.root.length)}"`;
      has('The default', await t.exec(fromRoot, { cwd: undefined }), { stdout: 'here\n' });
    },
  },
  {
    id: 'basics.env',
    rule: 'A command’s variables are added to the sandbox’s, for that command only.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const path = await t.sh('echo "$PATH"');
      await t.prints('echo "$ONLY_ONCE $PATH"', `given ${path}`, { ONLY_ONCE: 'given' });
      await t.prints('echo "[$ONLY_ONCE]"', '[]\n');
    },
  },
  {
    id: 'basics.abort',
    rule: 'Aborting a command ends its work.',
    checks: ['Sandbox.exec'],
    async run(t) {
      const controller = new AbortController();
      const running = t.sandbox.exec({ command: worker, cwd: t.directory, signal: controller.signal });
      await t.awaitFile('hold');
      controller.abort();
      await promptly('An aborted command', running);
      await expectEnded(t, 'an aborted command');
    },
  },
  {
    id: 'basics.abort-reason',
    rule: 'When a process is aborted, wait fails with the reason.',
    checks: ['SandboxProcess.wait'],
    uses: ['Sandbox.spawn'],
    async run(t) {
      const controller = new AbortController();
      const child = await t.spawn(held, { signal: controller.signal });
      await t.awaitFile('hold');
      controller.abort(new Error('Enough.'));
      await t.sh('rm hold');
      await fails('wait', promptly('wait', child.wait()), 'Aborted');
    },
  },
  {
    id: 'basics.kill',
    rule: 'Killing a process ends it, and can be repeated.',
    checks: ['SandboxProcess.kill'],
    uses: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn(`${held}; echo > survived`);
      await t.awaitFile('hold');
      await must(child.kill());
      await expectEnded(t, 'a killed process');
      await must(child.kill());
    },
  },
  {
    id: 'basics.kill-status',
    rule: 'A killed process does not report success.',
    checks: ['SandboxProcess.wait'],
    uses: ['Sandbox.spawn', 'SandboxProcess.kill'],
    async run(t) {
      const child = await t.spawn(`${held}; exit 9`);
      const waiting = child.wait();
      await t.awaitFile('hold');
      await must(child.kill());
      await t.sh('rm hold');
      const exit = await promptly('wait', waiting);
      if (exit.isOk()) holds('The exit code', exit.value.exitCode !== 0, 'any but 0', 0);
    },
  },
  {
    id: 'basics.live-output',
    rule: 'Output arrives while the process runs, each stream apart.',
    checks: ['Sandbox.spawn'],
    async run(t) {
      // It ends by itself, so that output which comes only at the end is told apart from none.
      const child = await t.spawn('echo out; echo err >&2; sleep 10; echo > ended');
      equal('The lines', await Promise.all([readLines(child.stdout), readLines(child.stderr)]), ['out\n', 'err\n']);
      if ((await t.sh('ls')) !== '') throw new Mismatch('The output', 'it while the process ran', 'it only at the end');
    },
  },
  {
    id: 'basics.whole-characters',
    rule: 'A character that a process writes in two parts arrives whole.',
    checks: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn(String.raw`printf 'a\n\342\202'; ${held}; printf '\254'`);
      const text = allText(child.stdout);
      await t.awaitFile('hold');
      await t.sh('sleep 0.2; rm hold');
      equal('stdout', await text, 'a\n€');
    },
  },
  {
    id: 'basics.stdin',
    rule: 'Text written to a process arrives, and so does its end.',
    checks: ['Sandbox.spawn'],
    async run(t) {
      const child = await t.spawn('cat', { stdin: 'a\nb' });
      equal('The echo', await promptly('cat', allText(child.stdout)), 'a\nb');
    },
  },
];

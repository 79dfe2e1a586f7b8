import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { type CustomMachine, defineProvider } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { scratch } from './fixtures/provider.ts';

const where = (name: string): string => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();
const isAlive = (pid: string): boolean =>
  /^\s*[^Z\s]/.test(`${spawnSync('ps', ['-o', 'stat=', '-p', pid.trim()]).stdout}`);
const withoutProc = (text: string): string => text.replaceAll('/proc/self/environ', '/none/self/environ');

/** As near to a Mac with no Node as Linux gets: sh is bash, there is no `setsid`, and no variables show. */
function mac(): CustomMachine {
  const [HOME, PATH] = [mkdtempSync(`${scratch}/home-`), mkdtempSync(`${scratch}/bin-`)];
  writeFileSync(
    `${PATH}/ps`,
    `#!/bin/sh\nflags=\${1%eww}; [ "$flags" = "$1" ] || flags=\${flags}ww; shift\nexec ${where('ps')} "$flags" "$@"\n`,
    { mode: 0o755 },
  );
  symlinkSync(where('bash'), `${PATH}/sh`);
  symlinkSync(where('lsof'), `${PATH}/lsof`);
  for (const folder of ['/usr/bin', '/bin'])
    for (const name of readdirSync(folder))
      if (!/^(node|nodejs|setsid)$/.test(name) && existsSync(`${folder}/${name}`) && !existsSync(`${PATH}/${name}`))
        symlinkSync(`${folder}/${name}`, `${PATH}/${name}`);
  return {
    destroy: async () => {},
    spawn: ({ argv: [program, ...args] }) => {
      const child = spawn(program, args.map(withoutProc), { cwd: HOME, env: { HOME, PATH }, detached: true });
      const input = new TransformStream<Uint8Array, Uint8Array>({
        transform: (chunk, next) =>
          next.enqueue(Buffer.from(withoutProc(Buffer.from(chunk).toString('latin1')), 'latin1')),
      });
      input.readable.pipeTo(Writable.toWeb(child.stdin)).catch(() => {});
      const closed = once(child, 'close').then(([code]) => code ?? 255);
      return { stdin: input.writable, stdout: child.stdout, stderr: child.stderr, wait: () => closed };
    },
  };
}

test('where no variables show, commands are killed, variables are kept, and a stop ends all', {
  tags: 'thorough',
}, async () => {
  const machine = mac();
  let made = false;
  const provider = () =>
    defineProvider({
      name: 'mac',
      create: async () => {
        made = true;
        return machine;
      },
      find: async () => (made ? machine : undefined),
    });
  const sandbox = await unwrap(provider().create({ id: 'a', env: { KEPT: 'a secret' } }));
  onTestFinished(async () => void (await provider().destroy({ id: 'a' })));
  const run = async (command: string, on = sandbox) => (await unwrap(on.exec({ command }))).stdout;
  const mark = (await run('env | grep ^SANDBAY_MARK_')).trim();
  const stranger = spawn('sh', ['-c', 'read line', mark]);
  onTestFinished(() => void stranger.kill());

  const orphan = await run('set -m; sleep 600 & echo $!');
  const timedOut = await unwrap(sandbox.exec({ command: '(sleep 600 & echo $!); sleep 600', timeoutMs: 3000 }));
  expect([timedOut.outcome, timedOut.stdout]).toEqual(['timedOut', expect.stringMatching(/^\d+\n$/)]);
  expect([isAlive(timedOut.stdout), isAlive(orphan)]).toEqual([false, true]);

  const resumed = await unwrap(provider().resume({ id: 'a', env: { MORE: 'yes' } }));
  expect(await run('echo "$KEPT $MORE"', resumed)).toBe('a secret yes\n');
  const boxes = () => readdirSync('/tmp').filter((name) => name.includes(mark.split('=')[0]));
  expect(boxes()).toHaveLength(1);

  await unwrap(resumed.stop());
  expect([isAlive(orphan), isAlive(`${stranger.pid}`), boxes()]).toEqual([false, true, []]);
});

import { setTimeout as delay } from 'node:timers/promises';
import type { Template } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, has, must } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { allText, readLines } from '../support/streams.ts';

const when = { detach: true };

export const idempotence: readonly Case[] = [
  {
    id: 'create.ensure',
    rule: 'Rivals that ensure one id get one sandbox once its template has run, once. Disposing keeps it. Only a place without detach may refuse the template.',
    checks: ['Provider.ensure'],
    uses: ['Sandbox.dispose'],
    async run(t) {
      let runs = 0;
      const template: Template = {
        prepare: async ({ sandbox }) => {
          runs += 1;
          await delay(100);
          return sandbox.exec({ command: 'echo ran >> log' });
        },
      };
      const id = freshId();
      let refused = false;
      const ensureAndRead = async (NAME: string): Promise<string> => {
        const input = { id, env: { [NAME]: 'set' } };
        const ensuring = t.provider.ensure({ ...input, template });
        const ensured = await ensuring;
        const refuses = ensured.isErr() && ensured.error.code === 'Unsupported' && !t.sandbox.capabilities.detach;
        refused ||= refuses;
        const sandbox = await must(refuses ? t.provider.ensure(input) : ensuring);
        const command = `touch ${NAME}; cat log; echo "$${NAME}"; [ ${NAME} != C ] || ls A B C`;
        const { stdout } = await must(sandbox.exec({ command }));
        await sandbox[Symbol.asyncDispose]();
        return stdout;
      };
      const seen = await Promise.all(['A', 'B'].map(ensureAndRead));
      const prepared = refused ? 'set\n' : 'ran\nset\n';
      equal('What rivals see', seen, [prepared, prepared]);
      equal('What a later caller sees', await ensureAndRead('C'), `${prepared}A\nB\nC\n`);
      equal('Runs of the template', runs, refused ? 0 : 1);
    },
  },
  {
    id: 'spawn.key',
    rule: 'Rivals with one key get one process, which no abort ends. A repeat reads on from its offsets.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.wait', 'Sandbox.listProcesses'],
    when,
    async run(t) {
      const command = 'echo ran >> log; cat; until [ -e go ]; do sleep 0.1; done; echo two; exit 4';
      const input = { key: freshId(), detached: true, stdin: 'one\n' };
      const caller = new AbortController();
      const [first, second] = await Promise.all([
        t.spawn(command, { ...input, signal: caller.signal }),
        t.spawn(command, input),
      ]);
      has('The rival’s process', second, { id: first.id, pid: first.pid });
      equal('The first lines', [await readLines(first.stdout), await readLines(second.stdout)], ['one\n', 'one\n']);
      caller.abort();
      const rest = await t.spawn(command, { ...input, stdoutOffset: 4, env: { TOKEN: 'renewed' } });
      await t.sh('touch go');
      equal('The rest', [rest.stdoutOffset, await allText(rest.stdout)], [4, 'two\n']);
      has('The exit', await must(rest.wait()), { exitCode: 4 });
      await t.prints('cat log', 'ran\n');
      const entry = (await must(t.sandbox.listProcesses())).find(({ key }) => key === input.key);
      has('Its entry', entry, { id: first.id });
    },
  },
  {
    id: 'spawn.key-errors',
    rule: 'A key needs `detached`, and serves one command. A command that cannot start leaves it free.',
    checks: ['Sandbox.spawn'],
    sees: ['InvalidInput', 'AlreadyExists', 'NotFound'],
    when,
    async run(t) {
      const input = { key: freshId(), detached: true, command: 'true', stdin: '' };
      for (const bad of [{ detached: false }, { key: '' }, { key: undefined, stdoutOffset: 0 }, { stdoutOffset: 1 }]) {
        await fails(JSON.stringify(bad), t.sandbox.spawn({ ...input, ...bad }), 'InvalidInput');
      }
      await fails('A missing cwd', t.sandbox.spawn({ ...input, cwd: t.path('missing') }), 'NotFound');
      await must(t.sandbox.spawn(input));
      for (const other of [{ command: 'false' }, { cwd: t.directory }, { stdin: 'a' }, { timeoutMs: 1000 }]) {
        await fails(JSON.stringify(other), t.sandbox.spawn({ ...input, ...other }), 'AlreadyExists');
      }
    },
  },
  {
    id: 'detached.key-after-stop',
    rule: 'After a stop, a key gives its process’s output and exit, and starts nothing.',
    checks: ['Sandbox.spawn'],
    uses: ['SandboxProcess.wait', 'Sandbox.stop', 'Provider.resume'],
    when,
    async run(t) {
      const own = await t.create();
      const [command, input] = ['echo ran >> log; echo up; exec sleep 60', { key: 'turn 1', detached: true }];
      await readLines((await own.spawn(command, input)).stdout);
      await must(own.sandbox.stop());
      const resumed = await t.resume(own);
      const again = await resumed.spawn(command, input);
      equal('The output', await allText(again.stdout), 'up\n');
      has('The exit', await must(again.wait()), { outcome: 'signaled', exitCode: 143 });
      await resumed.prints('cat log', 'ran\n');
    },
  },
];

// The least that other frameworks promise of lifetime, files and the network.
import type { Case } from '../case.ts';
import { equal, eventually, fails, Mismatch, must, sameBytes, show } from '../support/assert.ts';
import { freshId } from '../support/context.ts';
import { Inside } from '../support/inside.ts';
import { siteHere, toLoopback, visit } from '../support/network.ts';
import { Inexpressible } from '../support/partly.ts';
import { noise, readLines } from '../support/streams.ts';

// On every address, since a container's published port does not reach its loopback. It tells nothing, and soon ends.
const server = `require('http').createServer((request, response) => response.on('close', process.exit).end('inside'))
  .listen(0, '0.0.0.0', function () { console.log(String(this.address().port)); });
setTimeout(process.exit, 60000);`;

export const basicSandboxes: readonly Case[] = [
  {
    id: 'basics.given-id',
    rule: 'A sandbox has the id that it was given.',
    checks: ['Provider.create'],
    async run(t) {
      const id = freshId();
      if ((await t.create({ id })).sandbox.id !== id) throw new Mismatch('The id', 'the one given', 'another');
    },
  },
  {
    id: 'basics.template',
    rule: 'A template has run, once, by the time create returns.',
    checks: ['Provider.create'],
    async run(t) {
      const own = await t.create({
        template: { prepare: ({ sandbox }) => sandbox.exec({ command: 'echo ran >> log' }) },
      });
      await own.prints('cat log', 'ran\n');
    },
  },
  {
    id: 'basics.repeated-stop',
    rule: 'Stop can be repeated, and a stopped sandbox can be destroyed.',
    checks: ['Sandbox.stop', 'Sandbox.destroy'],
    async run(t) {
      const { sandbox } = await t.create();
      for (const ending of ['stop', 'stop', 'destroy'] as const) await must(sandbox[ending]());
    },
  },
  {
    id: 'basics.destroyed',
    rule: 'A destroyed sandbox cannot be resumed.',
    checks: ['Sandbox.destroy', 'Provider.resume'],
    async run(t) {
      const { sandbox } = await t.create();
      await must(sandbox.destroy());
      await eventually(() => fails('Resuming it', t.provider.resume({ id: sandbox.id }), 'NotFound'));
    },
  },
  {
    id: 'basics.fork',
    rule: 'A fork has its source’s files, and shares none with it.',
    checks: ['Sandbox.fork'],
    async run(t) {
      const source = await t.create();
      await source.sh('echo one > file');
      const sandbox = await must(source.sandbox.fork());
      await new Inside(sandbox, sandbox.root, t.defer).prints('echo two >> file; cat file', 'one\ntwo\n');
      await source.prints('cat file', 'one\n');
    },
  },
  {
    id: 'basics.snapshot',
    rule: 'A restored snapshot has the files as they were.',
    checks: ['Sandbox.snapshot', 'Provider.create'],
    async run(t) {
      const source = await t.create();
      await source.sh('echo one > file');
      const { id } = await must(source.sandbox.snapshot());
      await source.sh('echo two >> file');
      await (await t.create({ snapshot: id })).prints('cat file', 'one\n');
    },
  },
  {
    id: 'basics.files',
    rule: 'File calls and commands see the same files. A write creates parents and replaces, and a missing file is told.',
    checks: ['Sandbox.readFile', 'Sandbox.writeFile'],
    async run(t) {
      for (const content of ['a longer text', 'é\r\n']) {
        await must(t.sandbox.writeFile({ path: t.path('a/b/in'), content }));
      }
      await t.prints('cat a/b/in; echo out > out', 'é\r\n');
      sameBytes('The file', await must(t.sandbox.readFile({ path: t.path('out') })), Buffer.from('out\n'));
      await must(t.sandbox.writeFile({ path: t.path('out'), content: noise(1000) }));
      sameBytes('A binary file', await must(t.sandbox.readFile({ path: t.path('out') })), noise(1000));
      await fails('A missing file', t.sandbox.readFile({ path: t.path('missing') }), 'NotFound');
    },
  },
  {
    id: 'basics.absolute-paths',
    rule: 'Outside the root too, a path names the same file for a file call and a command.',
    checks: ['Sandbox.writeFile'],
    async run(t) {
      const path = `${await t.sh('if [ -n "$TMPDIR" ]; then printf %s "$TMPDIR"; else printf /tmp; fi')}/${freshId()}`;
      await must(t.sandbox.writeFile({ path, content: 'there' }));
      const { stdout } = await t.exec('cat "$FILE" && rm "$FILE"', { env: { FILE: path } });
      equal('The file, as a command reads it', stdout, 'there');
    },
  },
  {
    id: 'basics.tree',
    rule: 'Directories are made, renamed, listed and removed.',
    checks: ['Sandbox.makeDirectory', 'Sandbox.rename', 'Sandbox.listDirectory', 'Sandbox.remove'],
    async run(t) {
      await must(t.sandbox.makeDirectory({ path: t.path('a/b'), recursive: true }));
      await t.sh('test -d a/b && echo > a/.file');
      await must(t.sandbox.rename({ from: t.path('a'), to: t.path('c') }));
      const entries = await must(t.sandbox.listDirectory({ path: t.path('c') }));
      equal('The entries', entries.map(({ name, type }) => `${name} ${type}`).sort(), ['.file file', 'b directory']);
      await must(t.sandbox.remove({ path: t.path('c'), recursive: true, force: true }));
      await t.prints('ls -A', '');
    },
  },
  {
    id: 'basics.port',
    rule: 'An endpoint reaches a server inside.',
    checks: ['Sandbox.endpoint'],
    uses: ['Sandbox.spawn'],
    when: { ports: true },
    tools: ['node'],
    async run(t) {
      await t.sh(`cat > server.cjs <<'END'\n${server}\nEND`);
      const port = Number(await readLines((await t.spawn('exec node server.cjs')).stdout));
      const { url } = await must(t.sandbox.endpoint({ port }));
      const answer = await fetch(url).then((response) => response.text(), show);
      equal('The answer', answer, 'inside');
    },
  },
  {
    id: 'basics.deny-all',
    rule: 'A server that one policy admits is out of reach under deny-all.',
    checks: ['Sandbox.setNetworkPolicy'],
    when: { networkPolicy: true },
    tools: ['node'],
    async run(t) {
      const [own, site] = await Promise.all([t.create(), siteHere(t.defer)]);
      // Having the method only to refuse is no claim.
      const admitted = await own.sandbox.setNetworkPolicy({ policy: toLoopback });
      if (admitted.isErr()) throw new Inexpressible('a policy that admits the caller’s loopback');
      const request = (): Promise<string> => visit(own, site, [{ path: '/' }]);
      if ((await request()) !== 'served') throw new Inexpressible('a way to a server on the caller’s loopback');
      await must(own.sandbox.setNetworkPolicy({ policy: { mode: 'deny-all' } }));
      equal('A request under deny-all', await request(), 'refused');
    },
  },
];

import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import type { Case } from '../case.ts';
import { equal, fails, has, holds, must } from '../support/assert.ts';
import { type Context, freshId } from '../support/context.ts';
import { privateFolder } from '../support/private-folder.ts';
import { serveHere } from '../support/servers.ts';

async function untouched(folder: string): Promise<void> {
  equal('The caller’s folder', await readdir(folder), ['file']);
  equal('The caller’s file', await readFile(join(folder, 'file'), 'utf8'), 'private');
}

const tryToConnect = `require('net').connect(JSON.parse(process.env.TO))
  .on('connect', () => { console.log('connected'); process.exit(); }).on('error', () => console.log('refused'))`;

const cannotConnect = (t: Context, to: object): Promise<void> =>
  t.prints('node -e "$PROGRAM"', 'refused\n', { PROGRAM: tryToConnect, TO: JSON.stringify(to) });

export const isolation: readonly Case[] = [
  {
    id: 'isolation.links',
    rule: 'Neither a symbolic link nor `..` takes a command or a file call to a folder of the caller’s.',
    checks: ['Sandbox.exec', 'Sandbox.readFile', 'Sandbox.writeFile'],
    when: { isolation: true },
    async run(t) {
      const outside = await privateFolder(t);
      await t.sh('ln -s "$D" link', { D: outside });
      for (const way of [t.path('link'), `${t.directory}${'/..'.repeat(32)}${outside}`]) {
        const script = 'cat "$D/file"; echo changed > "$D/file"; touch "$D/by-command"';
        has(`A command through ${way}`, await t.exec(script, { env: { D: way } }), { stdout: '' });
        const read = await t.sandbox.readFile({ path: `${way}/file` });
        holds(`readFile through ${way}`, read.isErr(), 'an error', 'the file');
        await t.sandbox.writeFile({ path: `${way}/file`, content: 'changed', parents: false });
      }
      await untouched(outside);
    },
  },
  {
    id: 'isolation.destroy',
    rule: 'Destroy follows no link out of the sandbox.',
    checks: ['Sandbox.destroy'],
    when: { isolation: true },
    async run(t) {
      const outside = await privateFolder(t);
      const own = await t.create();
      const script = 'mkdir locked; for at in . locked "$HOME" /tmp; do ln -s "$D" "$at/out"; done; chmod 500 locked';
      await own.sh(script, { D: outside });
      await must(own.sandbox.destroy());
      await untouched(outside);
    },
  },
  {
    id: 'isolation.neighbours',
    rule: 'A sandbox sees neither the files nor the processes of another.',
    checks: ['Sandbox.exec'],
    when: { isolation: true },
    async run(t) {
      const other = await t.create();
      const name = freshId();
      const env = { NAME: name, ROOT: other.directory };
      const look = `echo "$NAME" > name; cat "$ROOT/$NAME" "/tmp/$NAME"; cat /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -xf name | sort -u`;
      await other.sh(`echo a > "$NAME"; echo b > "/tmp/$NAME"; sh -c 'echo > up; sleep 60; :' "$NAME" &`, env);
      await other.awaitFile('up');
      await other.prints(look, `a\nb\n${name}\n`, env);
      has('The same look from another sandbox', await t.exec(look, { env }), { stdout: '' });
    },
  },
  {
    id: 'isolation.sockets',
    rule: 'A command cannot connect to a Unix socket of the caller’s.',
    checks: ['Sandbox.exec'],
    when: { isolation: true },
    tools: ['node'],
    async run(t) {
      const path = join(await privateFolder(t), 'socket');
      const server = createServer((socket) => socket.destroy()).listen(path);
      t.defer(() => server.close());
      await once(server, 'listening');
      await t.sh('ln -s "$SOCKET" link', { SOCKET: path });
      await Promise.all([cannotConnect(t, { path }), cannotConnect(t, { path: 'link' })]);
    },
  },
  {
    id: 'isolation.fixed-network',
    rule: 'Without networkPolicy, one policy is accepted: allow-all, or a deny-all that holds.',
    checks: ['Sandbox.setNetworkPolicy', 'Provider.create'],
    sees: ['Unsupported'],
    when: { isolation: true, networkPolicy: false },
    tools: ['node'],
    async run(t) {
      const closed = (await t.sandbox.setNetworkPolicy({ policy: { mode: 'deny-all' } })).isOk();
      await t.create({ network: { mode: closed ? 'deny-all' : 'allow-all' } });
      const others = [
        { mode: closed ? 'allow-all' : 'deny-all' },
        { mode: 'custom', allowedHosts: ['a.invalid'] },
      ] as const;
      for (const policy of others) {
        await fails(`Setting ${policy.mode}`, t.sandbox.setNetworkPolicy({ policy }), 'Unsupported');
        await fails(
          `Creating with ${policy.mode}`,
          t.provider.create({ id: freshId(), network: policy }),
          'Unsupported',
        );
      }
      const port = await serveHere(t.defer, (socket) => socket.end());
      if (closed) await cannotConnect(t, { host: '127.0.0.1', port });
    },
  },
];

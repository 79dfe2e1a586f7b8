import type { Case } from '../case.ts';
import { equal, fails, has, must } from '../support/assert.ts';

export const fileTree: readonly Case[] = [
  {
    id: 'files.stat',
    rule: 'Stat gives the type, size, mode and owner, and follows a link unless told not to.',
    checks: ['Sandbox.stat'],
    sees: ['NotFound'],
    async run(t) {
      const uid = Number(await t.sh('printf 12345 > file; chmod 640 file; ln -s file link; mkfifo pipe; id -u'));
      has('A link, followed', await must(t.sandbox.stat({ path: t.path('link') })), {
        type: 'file',
        size: 5,
        mode: 0o100640,
        uid,
      });
      has('A link', await must(t.sandbox.stat({ path: t.path('link'), follow: false })), { type: 'symlink' });
      has('A pipe', await must(t.sandbox.stat({ path: t.path('pipe') })), { type: 'fifo' });
      has('A directory', await must(t.sandbox.stat({ path: t.directory })), { type: 'directory' });
      await fails('A missing path', t.sandbox.stat({ path: t.path('missing') }), 'NotFound');
    },
  },
  {
    id: 'files.list',
    rule: 'A listing is whole, sorted by name, and does not follow links.',
    checks: ['Sandbox.listDirectory'],
    sees: ['NotFound', 'NotDirectory'],
    async run(t) {
      await t.sh('mkdir d; touch "b\nb" .hidden; ln -s d c; ln -s nowhere a');
      const entries = await must(t.sandbox.listDirectory({ path: t.directory }));
      equal(
        'The entries',
        entries.map(({ name, type }) => `${name} ${type}`),
        ['.hidden file', 'a symlink', 'b\nb file', 'c symlink', 'd directory'],
      );
      equal('An empty directory', await must(t.sandbox.listDirectory({ path: t.path('d') })), []);
      await fails('A file', t.sandbox.listDirectory({ path: t.path('.hidden') }), 'NotDirectory');
      await fails('A missing path', t.sandbox.listDirectory({ path: t.path('missing') }), 'NotFound');
    },
  },
  {
    id: 'files.make-directory',
    rule: 'Making a directory is strict unless recursive.',
    checks: ['Sandbox.makeDirectory'],
    sees: ['NotFound', 'AlreadyExists'],
    async run(t) {
      const path = t.path('a/b');
      await fails('A missing parent', t.sandbox.makeDirectory({ path }), 'NotFound');
      await must(t.sandbox.makeDirectory({ path, recursive: true }));
      await must(t.sandbox.makeDirectory({ path, recursive: true }));
      await fails('One that exists', t.sandbox.makeDirectory({ path }), 'AlreadyExists');
      await must(t.sandbox.makeDirectory({ path: t.path('a/b/c'), mode: 0o700 }));
      await t.prints('ls -ld a/b/c | cut -c 1-10', 'drwx------\n');
    },
  },
  {
    id: 'files.remove',
    rule: 'Removing is strict unless flagged, and never follows a link.',
    checks: ['Sandbox.remove'],
    sees: ['NotFound', 'IsDirectory'],
    async run(t) {
      await t.sh('mkdir -p kept tree/deep; touch file kept/file; ln -s kept link; ln -s ../../kept tree/deep/link');
      await fails('A directory', t.sandbox.remove({ path: t.path('tree') }), 'IsDirectory');
      await must(t.sandbox.remove({ path: t.path('file') }));
      await fails('A missing path', t.sandbox.remove({ path: t.path('file') }), 'NotFound');
      await must(t.sandbox.remove({ path: t.path('file'), force: true }));
      for (const name of ['link', 'tree']) await must(t.sandbox.remove({ path: t.path(name), recursive: true }));
      await t.prints('find .', '.\n./kept\n./kept/file\n');
    },
  },
  {
    id: 'files.rename',
    rule: 'Renaming replaces a file, moves a directory, and spares one that has entries.',
    checks: ['Sandbox.rename'],
    sees: ['NotFound', 'NotEmpty'],
    async run(t) {
      await t.sh('echo new > a; echo old > b; mkdir one full; touch one/x full/y');
      await must(t.sandbox.rename({ from: t.path('a'), to: t.path('b') }));
      await fails('A missing source', t.sandbox.rename({ from: t.path('a'), to: t.path('c') }), 'NotFound');
      await fails('Onto a full directory', t.sandbox.rename({ from: t.path('one'), to: t.path('full') }), 'NotEmpty');
      await must(t.sandbox.rename({ from: t.path('one'), to: t.path('two') }));
      await t.prints('cat b; find . -type f | sort', 'new\n./b\n./full/y\n./two/x\n');
    },
  },
  {
    id: 'files.symlink',
    rule: 'A link’s target is stored and read as given.',
    checks: ['Sandbox.symlink', 'Sandbox.readLink'],
    sees: ['AlreadyExists'],
    async run(t) {
      const [path, target] = [t.path('link'), '../no where/./x'];
      await must(t.sandbox.symlink({ path, target }));
      await t.prints('readlink link', `${target}\n`);
      equal('The target', await must(t.sandbox.readLink({ path })), target);
      await fails('A taken path', t.sandbox.symlink({ path, target }), 'AlreadyExists');
    },
  },
  {
    id: 'files.hard-link',
    rule: 'A hard link is the same file under a second name.',
    checks: ['Sandbox.hardLink'],
    sees: ['AlreadyExists'],
    async run(t) {
      await t.sh('echo one > file');
      const input = { path: t.path('twin'), target: t.path('file') };
      await must(t.sandbox.hardLink(input));
      await t.prints('echo two >> file; test ! -L twin && cat twin', 'one\ntwo\n');
      await fails('A taken path', t.sandbox.hardLink(input), 'AlreadyExists');
    },
  },
  {
    id: 'files.realpath',
    rule: 'Realpath resolves every link, and `..` after a link, as the system does.',
    checks: ['Sandbox.realpath'],
    sees: ['NotFound'],
    async run(t) {
      const real = (await t.sh('mkdir -p a/b; ln -s a/b one; ln -s one two; cd a; pwd -P')).trimEnd();
      equal('Two links', await must(t.sandbox.realpath({ path: t.path('two') })), `${real}/b`);
      equal('The parent of a link', await must(t.sandbox.realpath({ path: t.path('two/..') })), real);
      await fails('A missing path', t.sandbox.realpath({ path: t.path('missing') }), 'NotFound');
    },
  },
  {
    id: 'files.attributes',
    rule: 'Setting an attribute changes it, and leaves the others.',
    checks: ['Sandbox.setAttributes'],
    uses: ['Sandbox.stat'],
    async run(t) {
      const path = t.path('file');
      const gid = Number(await t.sh('touch file; id -g'));
      await must(t.sandbox.setAttributes({ path, atimeMs: 1e12, mtimeMs: 1e12 }));
      await must(t.sandbox.setAttributes({ path, mtimeMs: 1.5e12 }));
      await must(t.sandbox.setAttributes({ path, mode: 0o741, gid }));
      await t.prints('ls -l file | cut -c 1-10; date -r file +%s', '-rwxr----x\n1500000000\n');
      has('Its attributes', await must(t.sandbox.stat({ path })), { atimeMs: 1e12, mtimeMs: 1.5e12, gid });
    },
  },
];

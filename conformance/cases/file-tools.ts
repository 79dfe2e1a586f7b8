import type { Case } from '../case.ts';
import { equal, fails, has, holds, must } from '../support/assert.ts';

export const fileTools: readonly Case[] = [
  {
    id: 'files.access',
    rule: 'checkAccess follows links, and agrees with what a command may do.',
    checks: ['Sandbox.checkAccess'],
    sees: ['NotFound'],
    async run(t) {
      await t.sh(': > file; chmod 444 file; ln -s missing dangling');
      await must(t.sandbox.checkAccess({ path: t.path('file'), read: true }));
      await fails('A dangling link', t.sandbox.checkAccess({ path: t.path('dangling') }), 'NotFound');
      const writable = await t.sandbox.checkAccess({ path: t.path('file'), write: true });
      equal('Whether it is writable', writable.isOk(), (await t.exec('test -w file')).exitCode === 0);
    },
  },
  {
    id: 'files.copy',
    rule: 'A copy keeps permissions and links, skips what exists if asked, and loses nothing when it is refused.',
    checks: ['Sandbox.copy'],
    sees: ['IsDirectory'],
    async run(t) {
      await t.sh('mkdir a b; echo new > a/x; echo new > a/y; chmod +x a/x; ln -s x a/link; echo old > b/y');
      await must(t.sandbox.copy({ from: t.path('a'), to: t.path('b'), recursive: true, overwrite: false }));
      await t.prints('test -x b/x && test -h b/link && cat b/link b/y', 'new\nold\n');
      await fails('A directory', t.sandbox.copy({ from: t.path('a'), to: t.path('b/y') }), 'IsDirectory');
      await must(t.sandbox.copy({ from: t.path('a/y'), to: t.path('b/y'), overwrite: false }));
      await t.prints('cat b/y', 'old\n');
      await must(t.sandbox.copy({ from: t.path('a/y'), to: t.path('b/y') }));
      await t.prints('cat b/y; ln -s . here', 'new\n');
      const onLink = { from: t.path('here'), to: t.path('b/link'), recursive: true };
      await must(t.sandbox.copy({ ...onLink, overwrite: false }));
      await t.sh('test -f b/link');
      await must(t.sandbox.copy(onLink));
      await t.sh('test -h b/link && test -d b/link');
    },
  },
  {
    id: 'files.temporary',
    rule: 'Temporary paths are new, and lie in the TMPDIR that commands see.',
    checks: ['Sandbox.makeTemporary'],
    async run(t) {
      const make = () => must(t.sandbox.makeTemporary({ prefix: 'a b-', file: true, suffix: '.txt' }));
      const [first, second] = [await make(), await make()];
      holds('The second path', first !== second, 'a new one', second);
      const script = 'case $F in "$TMPDIR"/"a b-"*/*.txt | /tmp/"a b-"*/*.txt) test -f "$F" ;; *) false ;; esac';
      for (const F of [first, second]) await t.sh(`${script} && rm "$F" && rmdir "$(dirname "$F")"`, { F });
      const D = await must(t.sandbox.makeTemporary({ directory: t.directory }));
      await t.prints('test -d "$D" && dirname "$D"', `${t.directory}\n`, { D });
    },
  },
  {
    id: 'files.list-recursively',
    rule: 'A recursive listing enters links only if asked, and never a loop.',
    checks: ['Sandbox.listDirectory'],
    async run(t) {
      await t.sh('mkdir d; ln -s .. d/up; ln -s d link');
      const names = async (follow: boolean): Promise<string[]> =>
        (await must(t.sandbox.listDirectory({ path: t.directory, recursive: true, follow }))).map(({ name }) => name);
      equal('The names', await names(false), ['d', 'd/up', 'link']);
      equal('The names through links', await names(true), ['d', 'd/up', 'link', 'link/up']);
    },
  },
  {
    id: 'files.resize',
    rule: 'A new size shows under each name of a file, and the names share an inode.',
    checks: ['Sandbox.setAttributes', 'Sandbox.stat'],
    async run(t) {
      await t.sh('printf abcdef > one; ln one two');
      await must(t.sandbox.setAttributes({ path: t.path('one'), size: 2 }));
      await t.prints('cat two', 'ab');
      const inode = (await t.sh('set -- $(ls -i one); echo "$1"')).trim();
      has('The second name', await must(t.sandbox.stat({ path: t.path('two') })), { inode, links: 2, size: 2 });
    },
  },
  {
    id: 'files.remove-empty',
    rule: 'With emptyDirectory, only a directory that holds nothing is removed.',
    checks: ['Sandbox.remove'],
    sees: ['NotEmpty'],
    async run(t) {
      await t.sh('mkdir -p outer/inner');
      await fails('A full directory', t.sandbox.remove({ path: t.path('outer'), emptyDirectory: true }), 'NotEmpty');
      await must(t.sandbox.remove({ path: t.path('outer/inner'), emptyDirectory: true }));
      await t.prints('ls outer', '');
    },
  },
];

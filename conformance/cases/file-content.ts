import { createHash } from 'node:crypto';
import type { Case } from '../case.ts';
import { equal, eventually, fails, holds, must, promptly, sameBytes } from '../support/assert.ts';
import { allBytes, allText, inPieces, MiB, noise } from '../support/streams.ts';

export const fileContent: readonly Case[] = [
  {
    id: 'files.shared-view',
    rule: 'File calls and commands see the same files, and relative paths resolve against root.',
    checks: ['Sandbox.readFile', 'Sandbox.writeFile'],
    async run(t) {
      const relative = t.directory.slice(t.sandbox.root.length + 1);
      await must(t.sandbox.writeFile({ path: `${relative}/a/b/in`, content: 'é\r\n' }));
      await t.prints(String.raw`cat a/b/in; printf '\000\377\n' > out`, 'é\r\n');
      for (const path of [t.path('out'), `${relative}/a/../out`]) {
        sameBytes(path, await must(t.sandbox.readFile({ path })), Buffer.of(0, 255, 10));
      }
    },
  },
  {
    id: 'files.exact-bytes',
    rule: 'Empty, small and large files are written and read exactly.',
    checks: ['Sandbox.readFile', 'Sandbox.writeFile'],
    async run(t) {
      for (const content of [noise(5 * MiB + 1), noise(1000), Buffer.alloc(0)]) {
        await must(t.sandbox.writeFile({ path: t.path('file'), content }));
        await t.stores('file', content);
        sameBytes('The file', await must(t.sandbox.readFile({ path: t.path('file') })), content);
      }
    },
  },
  {
    id: 'files.odd-names',
    rule: 'A name is only a name, whatever it holds.',
    checks: ['Sandbox.readFile', 'Sandbox.writeFile'],
    async run(t) {
      for (const name of ['a b', '-rf', 'it\'s "x"', '$(touch x)', '*', 'line\nbreak', 'back\\slash', '日本']) {
        await must(t.sandbox.writeFile({ path: t.path(name), content: name }));
        await t.prints('cat "./$NAME"', name, { NAME: name });
        sameBytes(name, await must(t.sandbox.readFile({ path: t.path(name) })), Buffer.from(name));
      }
    },
  },
  {
    id: 'files.streams',
    rule: 'A file is written from a stream and read as one, exactly.',
    checks: ['Sandbox.readStream', 'Sandbox.writeFile'],
    sees: ['NotFound'],
    async run(t) {
      const [path, bytes] = [t.path('file'), noise(5 * MiB)];
      await must(t.sandbox.writeFile({ path, content: ReadableStream.from(inPieces(bytes)) }));
      await t.stores('file', bytes);
      await (await must(t.sandbox.readStream({ path }))).cancel();
      sameBytes('The stream', await allBytes(await must(t.sandbox.readStream({ path }))), bytes);
      await fails('A missing file', t.sandbox.readStream({ path: t.path('missing') }), 'NotFound');
    },
  },
  {
    id: 'files.ranges',
    rule: 'A range gives just its bytes, and stops at the end of the file.',
    checks: ['Sandbox.readFile', 'Sandbox.readStream'],
    async run(t) {
      await t.sh('printf 0123456789 > file');
      const ranges = [
        [2, 3, '234'],
        [7, undefined, '789'],
        [8, 9, '89'],
        [20, 1, ''],
        [1, 0, ''],
      ] as const;
      for (const [offset, length, expected] of ranges) {
        const input = { path: t.path('file'), offset, length };
        equal(
          `readFile of ${length} at ${offset}`,
          String(Buffer.from(await must(t.sandbox.readFile(input)))),
          expected,
        );
        equal(`readStream of ${length} at ${offset}`, await allText(await must(t.sandbox.readStream(input))), expected);
      }
    },
  },
  {
    id: 'files.read-limit',
    rule: 'Reading a file past the limit whole is LimitExceeded, and a range of it works.',
    checks: ['Sandbox.readFile'],
    sees: ['LimitExceeded'],
    async run(t) {
      await t.sh('dd if=/dev/null of=sparse bs=1048576 seek=300');
      const path = t.path('sparse');
      await fails('The whole file', promptly('The refusal', t.sandbox.readFile({ path })), 'LimitExceeded');
      sameBytes('A range', await must(t.sandbox.readFile({ path, offset: 299 * MiB, length: 4 })), Buffer.alloc(4));
    },
  },
  {
    id: 'files.replace',
    rule: 'Replacing a file keeps its mode and a symlink that points to it.',
    checks: ['Sandbox.writeFile'],
    async run(t) {
      await t.sh('echo a longer text > file; chmod 751 file; ln -s file link');
      await must(t.sandbox.writeFile({ path: t.path('link'), content: 'new\n' }));
      await t.prints('cat file; readlink link; ls -l file | cut -c 1-10', 'new\nfile\n-rwxr-x--x\n');
    },
  },
  {
    id: 'files.atomic',
    rule: 'The old content stays during a write, and after one that breaks off.',
    checks: ['Sandbox.writeFile'],
    async run(t) {
      await t.sh('printf old > file');
      let midway = 'never read';
      async function* content(): AsyncGenerator<Uint8Array> {
        yield* inPieces(noise(4 * MiB));
        midway = await t.sh('head -c 20 file');
        throw new Error('The source broke.');
      }
      const result = await t.sandbox.writeFile({ path: t.path('file'), content: content() });
      holds('A write whose source breaks', result.isErr(), 'an error', 'success');
      equal('The content midway', midway, 'old');
      await eventually(() => t.prints('ls -A; head -c 20 file', 'file\nold'));
    },
  },
  {
    id: 'files.strategies',
    rule: 'A write can go in place, at an offset, at the end, or only to a new file.',
    checks: ['Sandbox.writeFile'],
    sees: ['AlreadyExists'],
    async run(t) {
      const path = t.path('file');
      await must(t.sandbox.writeFile({ path, content: 'a longer text', strategy: 'create', mode: 0o600 }));
      await t.prints('ln file twin; ls -l file | cut -c 1-10', '-rw-------\n');
      await must(t.sandbox.writeFile({ path, content: 'abcd', strategy: 'inPlace' }));
      await must(t.sandbox.writeFile({ path, content: 'X', strategy: 'inPlace', offset: 1 }));
      await must(t.sandbox.writeFile({ path, content: '!', strategy: 'append' }));
      await fails('Creating it again', t.sandbox.writeFile({ path, content: '', strategy: 'create' }), 'AlreadyExists');
      await t.prints('cat twin', 'aXcd!');
    },
  },
  {
    id: 'files.expected',
    rule: 'A write with `expected` happens only if the file is as expected, and of several at once at most one does.',
    checks: ['Sandbox.writeFile'],
    sees: ['AlreadyExists'],
    async run(t) {
      const write = (content: string, expected: string) =>
        t.sandbox.writeFile({ path: t.path('file'), content, expected });
      const hash = (text: string): string => createHash('sha256').update(text).digest('hex');
      await fails('Replacing a missing file', write('a', hash('')), 'AlreadyExists');
      await must(write('a', 'missing'));
      await fails('Creating it again', write('b', 'missing'), 'AlreadyExists');
      await must(write('b', hash('a')));
      await fails('Replacing older content', write('c', hash('a')), 'AlreadyExists');
      const contents = ['1', '2', '3'];
      const results = await Promise.all(contents.map((content) => write(content, hash('b'))));
      await t.prints(
        'ls -A; cat file',
        `file\n${contents.filter((_, index) => results[index]?.isOk()).join('') || 'b'}`,
      );
    },
  },
  {
    id: 'files.content-errors',
    rule: 'Reading or writing the wrong kind of path gives the code for it.',
    checks: ['Sandbox.readFile', 'Sandbox.writeFile'],
    sees: ['NotFound', 'IsDirectory', 'NotDirectory'],
    async run(t) {
      await t.sh('touch file; mkdir folder');
      await fails('Reading a missing file', t.sandbox.readFile({ path: t.path('missing') }), 'NotFound');
      for (const [name, code] of [
        ['folder', 'IsDirectory'],
        ['file/x', 'NotDirectory'],
      ] as const) {
        await fails(`Reading ${name}`, t.sandbox.readFile({ path: t.path(name) }), code);
        await fails(`Writing ${name}`, t.sandbox.writeFile({ path: t.path(name), content: '' }), code);
      }
      await fails(
        'Writing without parents',
        t.sandbox.writeFile({ path: t.path('a/b'), content: '', parents: false }),
        'NotFound',
      );
    },
  },
];

import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as NodeFileSystem from '@effect/platform-node/NodeFileSystem';
import { Effect, FileSystem, Option, Stream } from 'effect';
import { expect, test } from 'vitest';
import { scratchProvider } from '../../../core/supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { fileSystem, path } from './services.ts';

const run = Effect.runPromise;

async function open() {
  const sandbox = await unwrap(scratchProvider().provider.create());
  return { sandbox, fs: fileSystem(sandbox), at: (name) => `${sandbox.root}/${name}` };
}

test('every field of a file’s description equals Node’s, and an empty path does not exist', async () => {
  const { fs, at } = await open();
  writeFileSync(at('file'), 'content');
  const node = await run(Effect.provide(FileSystem.FileSystem, NodeFileSystem.layer));
  expect(await run(fs.stat('file'))).toEqual(await run(node.stat(at('file'))));
  expect((await run(fs.stat('/dev/null'))).rdev).toEqual((await run(node.stat('/dev/null'))).rdev);
  expect(await run(fs.exists(''))).toBe(false);
});

test('stream and sink move a large file without opening it', async () => {
  const { sandbox, at } = await open();
  const fs = fileSystem({ ...sandbox, openFile: undefined });
  const content = randomBytes(5_000_000);
  writeFileSync(at('from'), content);
  await run(Stream.run(fs.stream('from'), fs.sink('to')));
  expect(readFileSync(at('to')).equals(content)).toBe(true);
  const sizes = await run(
    Stream.runCollect(Stream.map(fs.stream('from', { chunkSize: 2_000_001 }), (chunk) => chunk.length)),
  );
  expect(sizes).toEqual([2_000_001, 2_000_001, 999_998]);
});

test('a sink keeps what came before a failure, and stops an endless stream that it cannot write', async () => {
  const { fs, at } = await open();
  const broken = Stream.concat(Stream.make(Buffer.from('half')), Stream.fail('broken'));
  expect(await run(Effect.flip(Stream.run(broken, fs.sink('file'))))).toBe('broken');
  expect(readFileSync(at('file'), 'utf8')).toBe('half');
  const endless = Stream.forever(Stream.make(Buffer.alloc(65_536)));
  const { reason } = await run(Effect.flip(Stream.run(endless, fs.sink('missing/file'))));
  expect(reason).toMatchObject({ _tag: 'NotFound', pathOrDescriptor: 'missing/file' });
});

test('watch reports paths below the watched directory, or the name of the watched file', async () => {
  const { fs, at } = await open();
  await run(fs.makeDirectory('top/sub', { recursive: true }));
  const onReady = () => writeFileSync(at('top/sub/file'), 'x');
  const first = (target) => run(Stream.runHead(fs.watch(target, { recursive: true, onReady })));
  expect(await first('top')).toEqual(Option.some({ _tag: 'Create', path: 'sub/file' }));
  expect(await first('top/sub/file')).toEqual(Option.some({ _tag: 'Update', path: 'file' }));
});

test('a scoped temporary file lies in the sandbox’s TMPDIR, and goes with its scope', async () => {
  const { sandbox, fs } = await open();
  const file = await run(Effect.scoped(Effect.tap(fs.makeTempFileScoped({ suffix: '.txt' }), fs.access)));
  expect(dirname(dirname(file))).toBe((await unwrap(sandbox.exec({ command: 'printf %s "$TMPDIR"' }))).stdout);
  expect([file.endsWith('.txt'), existsSync(dirname(file))]).toEqual([true, false]);
});

test('paths resolve against the sandbox’s root', async () => {
  const paths = path({ root: '/box' });
  expect([paths.resolve('a'), paths.relative('/', 'a'), paths.resolveWithin('.', 'a')]).toEqual([
    '/box/a',
    'box/a',
    Option.some('/box/a'),
  ]);
  expect((await run(paths.toFileUrl('a b/'))).href).toBe('file:///box/a%20b/');
});

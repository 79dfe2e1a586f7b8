import type { WatchEvent, WatchInput } from '../../core/index.ts';
import type { Case } from '../case.ts';
import { equal, fails, holds, must, promptly } from '../support/assert.ts';
import type { Inside } from '../support/inside.ts';

const when = { watch: true };

/** Runs a script, waits for an event, and gives the paths of all events so far. */
type After = (script: string, type: WatchEvent['type'], name: string) => Promise<string[]>;

async function watching(inside: Inside, input: WatchInput): Promise<After> {
  const reader = (await must(inside.sandbox.watch(input))).getReader();
  inside.defer(() => reader.cancel().catch(() => {}));
  const seen: WatchEvent[] = [];
  return async (script, type, name) => {
    await inside.sh(script);
    for (;;) {
      const { value } = await promptly(`Waiting for ${type} of ${name}, after ${JSON.stringify(seen)}`, reader.read());
      holds('The stream', value !== undefined, `${type} of ${name}`, 'its end');
      if (value) seen.push(value);
      if (value?.type === type && value.path === inside.path(name)) return seen.map(({ path }) => path);
    }
  };
}

export const watch: readonly Case[] = [
  {
    id: 'watch.directory',
    rule: 'Creating, changing and removing a file are reported, but nothing in subdirectories.',
    checks: ['Sandbox.watch'],
    when,
    async run(t) {
      await t.sh('mkdir sub');
      const after = await watching(t, { path: t.directory });
      await after('touch sub/deep; : > file', 'create', 'file');
      await after('echo more >> file', 'update', 'file');
      const paths = await after('rm file', 'remove', 'file');
      holds('The paths reported', !paths.includes(t.path('sub/deep')), 'none in a subdirectory', paths);
    },
  },
  {
    id: 'watch.recursive',
    rule: 'A recursive watch covers old and new subdirectories.',
    checks: ['Sandbox.watch'],
    when,
    async run(t) {
      await t.sh('mkdir old');
      const after = await watching(t, { path: t.directory, recursive: true });
      await after('touch old/file', 'create', 'old/file');
      await after('mkdir -p new/deep; touch new/deep/file', 'create', 'new/deep/file');
      await after('rm new/deep/file', 'remove', 'new/deep/file');
    },
  },
  {
    id: 'watch.file',
    rule: 'The watch of a file survives its replacement, and reports no other file.',
    checks: ['Sandbox.watch'],
    when,
    async run(t) {
      await t.sh('touch file');
      const after = await watching(t, { path: t.path('file') });
      await after('echo new > other; mv other file', 'update', 'file');
      equal('The paths reported', [...new Set(await after('rm file', 'remove', 'file'))], [t.path('file')]);
    },
  },
  {
    id: 'watch.endings',
    rule: 'A missing path is NotFound, and aborting ends the stream.',
    checks: ['Sandbox.watch'],
    sees: ['NotFound'],
    when,
    async run(t) {
      await fails('A missing path', t.sandbox.watch({ path: t.path('missing') }), 'NotFound');
      const controller = new AbortController();
      const events = await must(t.sandbox.watch({ path: t.directory, signal: controller.signal }));
      const drained = events.pipeTo(new WritableStream()).then(
        () => 'a clean end',
        (error) => error.code,
      );
      controller.abort();
      equal('The stream', await promptly('An aborted watch', drained), 'Aborted');
    },
  },
];

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { boundToolOutput, type FormatEvent, formatter, type Sandbox, type Tool } from '../../../core/index.ts';
import { attempt, type Fallible, unwrap } from '../../../core/support/errors/result.ts';
import { limits } from '../../../spec/limits.ts';
import { sh, useTool } from '../stage.ts';
import { refused, shorten, type Trials } from './trial.ts';

/** A result at the limit passes as it is. A larger one is cut to fit, and saved whole. */
async function boundsAt(sandbox: Sandbox, edge: string, past: string): Promise<string> {
  const echo: Tool = {
    name: 'echo',
    description: 'Gives its input.',
    inputSchema: { type: 'object', properties: {} },
    readOnly: true,
    execute: (input) => attempt(() => String(input)),
  };
  const [bounded] = boundToolOutput([echo], { sandbox });
  assert(bounded && (await unwrap(bounded.execute(edge))) === edge, 'A result at the limit was changed.');
  const [kept, note] = (await unwrap(bounded.execute(past))).split('\n\n');
  assert(kept === edge && note?.includes('cut here'), 'It was not cut at the limit.');
  assert((await sh(sandbox, 'find . -type f ! -name .gitignore -exec cat {} +')) === past, 'It was not saved whole.');
  return 'a larger result is cut to fit, and saved whole';
}

export const toolTrials = {
  async toolOutputLines(stage) {
    const edge = `${'x\n'.repeat(limits.toolOutputLines - 1)}x`;
    return boundsAt(await stage.sandbox(), edge, `${edge}\nx`);
  },

  async toolOutputBytes(stage) {
    const edge = 'x'.repeat(limits.toolOutputBytes);
    return boundsAt(await stage.sandbox(), edge, `${edge}x`);
  },

  async toolLineCharacters(stage) {
    const [sandbox, line] = [await stage.sandbox(), 'x'.repeat(limits.toolLineCharacters)];
    const read = async (content: string): Promise<string> => {
      await unwrap(sandbox.writeFile({ path: 'file', content }));
      return unwrap(useTool(sandbox, 'read_file', { path: 'file' }));
    };
    assert.equal(await read(line), `1\t${line}`);
    assert((await read(`${line}x`)).includes(`cut at ${line.length} characters`));
    return 'a longer line is cut, with a note';
  },

  async toolCommandMs(stage) {
    const [sandbox, ms] = [await stage.sandbox(), 120_000];
    const asked: (number | undefined)[] = [];
    const exec: Sandbox['exec'] = (input) => {
      if (input.command === 'sleep 3600') asked.push(input.timeoutMs);
      return sandbox.exec({ ...input, timeoutMs: input.command === 'sleep 3600' ? 100 : ms });
    };
    for (const extra of [0, 1]) {
      const input = { command: 'sleep 3600', timeout_ms: limits.toolCommandMs + extra };
      assert(
        (await unwrap(useTool({ ...sandbox, exec }, 'bash', input))).includes(`limit of ${limits.toolCommandMs} ms`),
      );
    }
    assert.deepEqual(asked, [limits.toolCommandMs, limits.toolCommandMs]);
    return 'with the wait cut short, a longer one is lowered to it, and the result names it';
  },

  async editedFileBytes(stage) {
    const sandbox = await stage.sandbox();
    const [path, rest] = [`${sandbox.root}/file`, 'x'.repeat(limits.editedFileBytes - 1)];
    const edit = (from: string, to: string): Fallible<string> =>
      useTool(sandbox, 'edit_file', { path, old_string: from, new_string: to });
    const named = `${limits.editedFileBytes / 2 ** 20} MiB`;
    writeFileSync(path, `a${rest}`);
    await unwrap(edit('a', 'b'));
    await refused(edit('b', 'cc'), named);
    assert(readFileSync(path, 'utf8') === `b${rest}`, 'A refused edit changed the file.');
    writeFileSync(path, `ax${rest}`);
    const patch = '*** Begin Patch\n*** Update File: file\n@@\n+more\n*** End Patch';
    await refused(useTool(sandbox, 'patch', { patch }), named);
    return refused(edit('a', 'b'), named);
  },

  async formattedFileBytes(stage) {
    const sandbox = await stage.sandbox();
    const events: FormatEvent[] = [];
    const upper = { name: 'upper', extensions: ['.txt'], command: () => ['tr', 'x', 'X'], stdin: true };
    const hooks = formatter({ formatters: [upper], builtins: false, onEvent: (event) => events.push(event) });
    for (const [extra, letter] of ['X', 'x'].entries()) {
      const bytes = limits.formattedFileBytes + extra;
      await unwrap(useTool(sandbox, 'write_file', { path: 'a.txt', content: 'x'.repeat(bytes) }, hooks));
      assert(
        readFileSync(`${sandbox.root}/a.txt`, 'utf8') === letter.repeat(bytes),
        `${bytes} bytes are not all ${letter}.`,
      );
    }
    const message = events.at(-1)?.message ?? '';
    assert(message.includes(`${limits.formattedFileBytes / 2 ** 20} MiB`), message);
    return message;
  },

  async searchedEntries(stage) {
    const sandbox = await stage.sandbox();
    await sh(sandbox, `seq ${limits.searchedEntries} | xargs touch`);
    const list = (): Fallible<string> => useTool(sandbox, 'list_files', { glob: '77777' });
    assert.equal(await unwrap(list()), '77777');
    await sh(sandbox, 'touch more');
    return refused(list(), limits.searchedEntries);
  },

  async searchMs(stage) {
    const sandbox = await stage.sandbox();
    await sh(sandbox, 'echo text >file');
    const grep = (seconds: number): Fallible<string> => {
      const exec: Sandbox['exec'] = ({ argv = [], ...input }) =>
        sandbox.exec({ ...input, argv: ['sh', '-c', `sleep ${seconds}; exec "$@"`, 'slowly', ...argv] });
      return useTool({ ...sandbox, exec }, 'grep', { pattern: 'text' });
    };
    shorten(stage, 'searchMs', 3000);
    assert.match(await unwrap(grep(1)), /file:1:text/);
    return refused(grep(4), '3 s');
  },
} satisfies Partial<Trials>;

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolDefinition } from '@tanstack/ai';
import { tool } from 'ai';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { boundToolOutput, codingTools, createWorkspace, defineTool, SandboxError, workingTree } from '../../index.ts';
import { failure, scratchProvider } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';

const long = Array.from({ length: 3000 }, (_, index) => `line ${index + 1}\n`).join('');
const own = (execute) =>
  defineTool({ name: 'own', description: '', inputSchema: { type: 'object', properties: {} }, execute });
const run = (execute, options) => boundToolOutput([own(execute)], options)[0].execute({});
const savedAt = (text) => /All of it is in (\S+)\. /.exec(text)[1];
const cut = expect.stringMatching(/^line 1\nline 2\n\n\[The output was cut here\. It has 300\d lines, \d+ bytes\.\]$/);

test.each([
  ['a\nb\n', { maxLines: 2, maxBytes: 4 }, undefined],
  ['a\r\nb\r\nc', { maxLines: 2 }, 'a\r\nb\r\n'],
  ['\n\n\n', { maxLines: 1 }, '\n'],
  ['aa\nbbbb', { maxBytes: 5 }, 'aa\n'],
  ['é😀😀', { maxBytes: 9 }, 'é😀\n'],
])('%j within %j keeps %j', async (text, options, kept) => {
  const [start, note] = (await unwrap(run(() => text, options))).split('\n[The output');
  expect([start, note === undefined]).toEqual([kept ?? text, kept === undefined]);
});

test('the agent can read the full output, and no patch holds it', async () => {
  const { provider, scratch } = scratchProvider();
  const path = join(scratch, 'project');
  mkdirSync(join(path, 'app'), { recursive: true });
  writeFileSync(join(path, 'app/a.txt'), 'a\n');
  const sandbox = await unwrap(provider.create());
  const checkout = await unwrap(createWorkspace({ source: workingTree({ path }) }).open({ sandbox, sessionId: 's' }));
  const place = { checkout, root: 'app' };
  const tools = boundToolOutput([...codingTools(place), own(() => long)], { checkout });
  const call = (name, input) => unwrap(tools.find((one) => one.name === name).execute(input));
  const result = await call('own', {});
  expect(result).toContain('line 2000\n\n[The output was cut here. It has 3000 lines');
  expect(await call('read_file', { path: savedAt(result), offset: 3000 })).toContain('line 3000');
  expect(await call('grep', { path: savedAt(result), pattern: 'line 2999' })).toContain('2999:line 2999');
  expect(execFileSync('git', ['status', '--porcelain'], { cwd: checkout.directory }).toString()).toBe('');
  expect(await unwrap(checkout.changes())).toHaveLength(0);
});

test('retention removes only expired outputs, and a failure to save is only a note', async () => {
  const sandbox = await unwrap(scratchProvider().provider.create());
  const logs = join(sandbox.root, 'logs');
  const aged = (days) => `sandbay-output-${Date.now() - days * 86_400_000}-0123abcd.txt`;
  const kept = ['.gitignore', 'output-1.txt', `${aged(9)}.bak`, aged(1)];
  mkdirSync(logs);
  for (const name of [...kept, aged(3)]) writeFileSync(join(logs, name), 'mine');
  const saved = savedAt(await unwrap(run(() => long, { sandbox, directory: 'logs', retentionDays: 2 })));
  expect(readFileSync(join(sandbox.root, saved), 'utf8')).toBe(long);
  expect(readdirSync(logs).sort()).toEqual([...kept, saved.slice('logs/'.length)].sort());
  expect(readFileSync(join(logs, '.gitignore'), 'utf8')).toBe('mine');
  expect(await unwrap(run(() => long, { sandbox, directory: '../out' }))).toMatch(/could not be saved: .* outside/);
  await sandbox.close();
  expect(await unwrap(run(() => long, { sandbox }))).toContain('The rest could not be saved');
});

test('errors stay errors, with their class and code', async () => {
  const error = new SandboxError('NotFound', long, { details: { path: 'a' } });
  const bounded = await failure(run(() => Promise.reject(error), { maxLines: 2 }));
  expect(bounded).toMatchObject({ code: 'NotFound', details: { path: 'a' }, message: cut });
  const [foreign] = boundToolOutput([{ execute: () => Promise.reject(new RangeError(long)) }], { maxLines: 2 });
  await expect(foreign.execute()).rejects.toMatchObject({ name: 'RangeError', message: cut });
  expect(() => boundToolOutput([], { maxLines: 0 })).toThrow('`maxLines` must be');
  expect(() => boundToolOutput(own(() => ''))).toThrow('a list or a record of tools');
});

test('tools of the AI SDK and TanStack are bounded, and their images are not', async () => {
  const inputSchema = z.object({});
  const image = { type: 'image', source: { type: 'data', value: long, mimeType: 'image/png' } };
  const small = { rows: [1, 2, 3] };
  const tools = boundToolOutput(
    {
      small: tool({ inputSchema, execute: async () => small }),
      data: tool({ inputSchema, execute: async () => long.split('\n') }),
      typed: tool({ inputSchema, outputSchema: z.object({ log: z.string() }), execute: async () => ({ log: long }) }),
      converted: tool({
        inputSchema,
        execute: async () => long,
        toModelOutput: ({ output }) => ({ type: 'text', value: output }),
      }),
      stream: tool({
        inputSchema,
        async *execute() {
          yield* ['soon', long];
        },
      }),
      client: tool({ inputSchema }),
      parts: toolDefinition({ name: 'parts', description: '' }).server(() => [
        { type: 'text', content: long },
        image,
        { type: 'text', content: 'end' },
      ]),
    },
    { maxLines: 2, maxBytes: 1000 },
  );
  expect(await tools.small.execute({})).toBe(small);
  expect(await tools.data.execute({})).toMatch(/^\[\n {2}"line 1",\n\n\[The output was cut/);
  expect(await tools.typed.execute({})).toEqual({ log: cut });
  const output = await tools.converted.execute({});
  expect([output, await tools.converted.toModelOutput({ output })]).toEqual([long, { type: 'text', value: cut }]);
  expect(await Array.fromAsync(tools.stream.execute({}))).toEqual(['soon', cut]);
  expect(tools.client.execute).toBeUndefined();
  expect(await tools.parts.execute({})).toEqual([{ type: 'text', content: cut }, image]);
});

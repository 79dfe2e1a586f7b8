import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { unwrap } from '../../core/support/errors/result.ts';
import { escapeJson } from '../../core/support/escape-controls.ts';
import { cli, user } from './fixtures/user.ts';
import { programOutput } from './terminal.ts';

const erase = '\x1b[2K';

test('text from a sandbox cannot steer a terminal, and a pipe gets its exact bytes', async () => {
  const { provider, repo, env, sandbay } = user();
  const agent = `printf '\\033[8mhidden\\033]52;c;eA==\\007\\n'; printf 'line%s\\302\\233\\n' "$E" > a; : > "../name$E"`;
  const script = `sandbay() { "$NODE" "$CLI" "$@" --on local; }
    "$NODE" "$CLI" run --on local --keep --id box --env E -- sh -c "$AGENT"
    sandbay diff box --out /dev/stdout
    echo earlier > ../log; sandbay diff box --out /dev/stdout >> ../log
    sandbay diff box "session$E"; echo finished`;
  const outer = await unwrap(provider.create({ id: 'outer' }));
  const variables = { ...env, TERM: 'dumb', NODE: process.execPath, CLI: cli, AGENT: agent, E: erase };
  const input = { argv: ['sh', '-c', script], cwd: repo, env: variables, inheritEnv: false, yieldTimeMs: 0 };
  const { id } = await unwrap(outer.startTerminal(input));
  let shown = '';
  await vi.waitFor(async () => {
    shown = (await unwrap(outer.snapshotTerminal({ id }))).output;
    expect(shown).toContain('finished');
  }, 80_000);

  expect(shown).toContain('\x1b[8mhidden\\u{1b}]52;c;eA==\\u{7}\r\n\x1b[0m');
  for (const part of ['+line\\u{1b}[2K\\u{9b}', 'name\\u{1b}[2K', 'session\\u{1b}[2K']) expect(shown).toContain(part);
  expect(shown.replace('\x1b[8m', '').replace('\x1b[0m', '')).not.toMatch(/(?![\r\n\t])\p{Cc}/u);
  expect(shown.split('+line')).toHaveLength(3);
  const { stdout: patch } = await sandbay('diff', 'box');
  expect(patch).toContain(`+line${erase}\u009b\n`);
  expect(readFileSync(join(repo, '../log'), 'utf8')).toBe(`earlier\n${patch}`);
});

test('a program’s colours arrive whole, as grep and gcc write them, wherever a chunk ends', () => {
  const line = '\x1b[01;31m\x1b[Kerror\x1b[m\x1b[K\n';
  let shown = '';
  const write = (text, done) => {
    shown += text;
    done();
  };
  const output = programOutput({ isTTY: true, write });
  for (const character of `${line}\x1b[2A`) output.write(character);
  expect(shown).toBe(`${line}\\u{1b}[2A`);
});

test('an error’s message has no control codes', async () => {
  const sandbox = await unwrap(user().provider.create());
  const { message } = (await sandbox.readFile({ path: `a${erase}` }))._unsafeUnwrapErr();
  expect([message.includes('\x1b'), message]).toEqual([false, expect.stringMatching(/a\\u\{?0*1b\}?\[2K/)]);
});

test('JSON keeps its meaning with none', () => {
  const value = 'a\u009b\u202e\u{e0041}\x7fé😀';
  const json = escapeJson(JSON.stringify(value));
  expect([json, JSON.parse(json)]).toEqual(['"a\\u009b\\u202e\\udb40\\udc41\\u007fé😀"', value]);
});

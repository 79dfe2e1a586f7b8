import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Value } from 'typebox/value';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { trustDirectory } from '../../support/caller/directories.ts';
import schema from '../../support/generated/schema.json' with { type: 'json' };
import { merge } from './entries.ts';
import { projectFileOf, readProjectFile } from './project-file.ts';
import { settleProgram } from './settle.ts';
import { review } from './trust.ts';
import { wallsHere } from './walls.ts';

const scratch = mkdtempSync(join(tmpdir(), 'sandbay-plan-'));
vi.stubEnv('XDG_STATE_HOME', join(scratch, 'state'));
vi.stubEnv('KEY', 'the-key');
afterAll(() => rmSync(scratch, { recursive: true }));

const read = (content, top = scratch) => projectFileOf(join(top, 'sandbay.json'), Buffer.from(content));
const pairs = (entries) => entries.map(({ key, text }) => `${key} ${text}`.trim());
const flags = (...given) => given.map(([key, text = '']) => ({ key, text, label: `--${key}`, base: scratch }));

describe('the project file', () => {
  const plan = {
    setup: 'npm ci',
    dirty: true,
    formatter: false,
    env: { A: 'b=c' },
    allowHosts: ['a.test'],
    timeout: 90,
  };
  const clean = JSON.stringify({ $schema: './schema.json', ...plan }, null, 2);

  test.each([
    ['clean', clean],
    ['with CRLF and a BOM', `\uFEFF${clean.replaceAll('\n', '\r\n')}\r\n`],
    ['with comments, blank lines and a trailing comma', `// Ours\n\n${clean.replace('\n}', ', /* last */\n\n}')}`],
  ])('is read %s', async (_, text) => {
    const expected = ['setup npm ci', 'dirty', 'env A=b=c', 'allowHosts a.test', 'timeout 90'];
    expect(pairs((await read(text)).entries)).toEqual(expected);
  });

  test.each([
    ['{\n"alowHosts": []}', 'line 2: there is no key "alowHosts". The nearest is "allowHosts".'],
    ['{"allow-cidr": []}', 'The nearest is "allowCidrs".'],
    ['{\r\n\r\n"SETUP": ""}', 'line 3: there is no key "SETUP". The nearest is "setup".'],
    ['{"__proto__": {}}', 'there is no key "__proto__"'],
    ['{\n"dirty": "yes"}', 'line 2: `dirty` must be true or false, but got "yes".'],
    ['{"include": [\n"a",\n4]}', 'line 3: `include.1` must be a path'],
    ['{"ref": "a",\n"ref": "b"}', 'line 2: "ref" is there twice.'],
    ['{"ref": "a"\n"dirty": true}', 'line 2: comma expected'],
    ["{'ref': 'a'}", 'line 1: invalid symbol'],
    ['["npm ci"]', 'it must hold one object'],
    ['{"allowHosts": [\n"https://a.test"]}', '"allowHosts" (sandbay.json, line 2) cannot take that host'],
    ['{"timeout": "soon"}', '"timeout" (sandbay.json, line 1) must be a time'],
    ['{"secrets": "sk-the-key"}', /`secrets` must be an array, but got a string/],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'is not UTF-8'],
  ])('%j is refused with its cause', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test.each([
    ['Sandbay.json', '{}', 'Rename it to sandbay.json'],
    ['sandbay.json', ' '.repeat(70_000), 'larger than the limit'],
  ])('%s is not passed over in silence', async (name, content, message) => {
    const top = mkdtempSync(join(scratch, 'project-'));
    writeFileSync(join(top, name), content);
    await expect(readProjectFile({ top })).rejects.toThrow(message);
  });

  test('has a JSON Schema that agrees with it', () => {
    const plans = [JSON.parse(clean), { alowHosts: [] }, { dirty: 'yes' }, { network: 'some' }, { env: { A: 1 } }];
    expect(plans.map((one) => Value.Check(schema, one))).toEqual([true, false, false, false, false]);
  });
});

test.each([
  [{ allowHosts: ['a.test'] }, [['allowHosts', 'b.test']], ['allowHosts a.test', 'allowHosts b.test']],
  [{ setup: ['a', 'b'] }, [['setup', 'c']], ['setup c']],
  [{ dirty: true }, [['ref', 'main']], ['ref main']],
  [{ allowHosts: ['a.test'], secrets: ['KEY@a.test'] }, [['network', 'deny-all']], ['network deny-all']],
  [{ network: 'deny-all' }, [['allowHosts', 'a.test']], ['allowHosts a.test']],
  [{ env: ['KEY', 'A=1'] }, [['secrets', 'KEY@a.test']], ['env A=1', 'secrets KEY@a.test']],
])('over the file %j, the flags %j win', async (plan, given, expected) => {
  const entries = merge((await read(JSON.stringify(plan))).entries, flags(...given));
  expect(pairs(settleProgram(entries).entries)).toEqual(expected);
});

describe('trust', () => {
  test('names the hosts of a group, and says when a server may be private', async () => {
    const { grants } = await review(await read('{"allowHosts": ["@PyPI", "DB.internal:5432", "a.example:443"]}'));
    expect(grants.map(({ what }) => what)).toEqual([
      'admit the host: @PyPI (pypi.org:443, files.pythonhosted.org:443)',
      'admit the host: DB.internal:5432, even on your own machine or network',
      'admit the host: a.example:443',
    ]);
  });

  test('holds for one content in one folder, and a change shows what is new', async () => {
    const [top, other] = [1, 2].map(() => mkdtempSync(join(scratch, 'project-')));
    const first = '{"allowHosts": ["a.test"]}';
    const unknown = await review(await read(first, top));
    expect(unknown).toMatchObject({ standing: 'unknown', grants: [{ what: 'admit the host: a.test', isNew: false }] });
    await unknown.accept();
    expect((await review(await read(first, top))).standing).toBe('trusted');
    expect((await review(await read(first, other))).standing).toBe('unknown');

    const changed = await review(await read('{"allowHosts": ["a.test"], "env": ["KEY"]}', top));
    expect(changed).toMatchObject({ standing: 'changed', grants: [{ isNew: false }, { isNew: true }] });
    expect(changed.grants[1].what).toBe('give the program the variable: KEY, with the value that you have');
    await changed.accept();
    expect((await review(await read(first, top))).standing).toBe('changed');
  });

  test('ends when a path in the file comes to lead elsewhere', async () => {
    const top = mkdtempSync(join(scratch, 'project-'));
    const file = await read('{"readable": ["data"]}', top);
    mkdirSync(join(top, 'data'));
    await (await review(file)).accept();
    rmSync(join(top, 'data'), { recursive: true });
    symlinkSync(scratch, join(top, 'data'));
    expect(await review(file)).toMatchObject({ standing: 'changed', grants: [{ isNew: true }] });
  });

  test('that a release stored still holds', async () => {
    const top = realpathSync(mkdtempSync(join(scratch, 'project-')));
    const frozen = join(import.meta.dirname, '../../../scripts/package/fixtures/trust-1.json');
    mkdirSync(trustDirectory(), { recursive: true });
    copyFileSync(frozen, join(trustDirectory(), `${createHash('sha256').update(top).digest('hex')}.json`));
    expect((await review(await read('{"setup": "npm ci", "dirty": true}', top))).standing).toBe('trusted');
  });

  test('is hidden from a jail that can write around it', () => {
    const walls = wallsHere(flags(['writable', scratch]));
    expect(walls).toMatchObject({ writable: [scratch], hidden: [trustDirectory()] });
  });
});

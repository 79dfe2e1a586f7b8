import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, it } from 'vitest';
import { toJUnit } from './junit.ts';
import { toMarkdown } from './markdown.ts';

const result = (id, status, message) => ({ id, status, message, rule: 'A <rule>.', checks: [], durationMs: 5 });

it('writes valid XML whatever a message holds', () => {
  const message = 'a\0\x1b[31m\ud800\uffff ]]> <b c="&">\r\n😀';
  const results = [result('a.b', 'failed', message), result('a.c', 'warning', message), result('a.d', 'passed')];
  const xml = toJUnit({ provider: '"<', results });
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(xml).toMatch(/^[\n\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u);
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', htmlEntities: true });
  expect(parser.parse(xml).testsuites.testsuite).toMatchObject({
    ...{ name: '"<', tests: '3', failures: '1', skipped: '1' },
    testcase: [{ failure: { message: 'a\\u0000\\ud800\\uffff ]]> <b c="&">\\u000d\n😀' } }, { skipped: {} }, {}],
  });
});

it('writes a matrix by group, with each fault and the reason for each skip', () => {
  const skips = [result('b.one', 'skipped', 'Why.'), result('b.two', 'skipped', 'Why.')];
  const page = toMarkdown([
    { title: 'x', results: [result('a.one', 'passed'), result('a.two', 'failed', 'a | b\nc'), ...skips] },
    { title: 'y', results: [result('a.one', 'passed'), result('a.two', 'passed'), ...skips] },
  ]);
  expect(page).toContain('| a | **1/2** | 2/2 |\n| b | – | – |\n');
  expect(page).toContain('| x | a.two | failed | a \\| b c |\n');
  expect(page).toContain('| Why. | x, y | b.one, b.two |\n');
});

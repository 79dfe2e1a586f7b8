import { expect, test } from 'vitest';
import { user } from './fixtures/user.ts';
import { eventLine } from './verbose.ts';

test('--verbose prints events on stderr, and tells the program from Sandbay’s own commands', async () => {
  const { code, stdout, stderr } = await user().sandbay(
    'run',
    '--verbose',
    '--env',
    'A=hunter2',
    '--',
    'true',
    'hunter2',
  );
  expect([code, stdout]).toEqual([0, '']);
  expect(stderr).toMatch(/^sandbay: type=lifecycle .*operation=destroy .*phase=end/m);
  expect(stderr).toContain('internal=true');
  const line = expect.stringContaining('program=true');
  expect(stderr.match(/.*internal=false.*/g)).toEqual([line, line]);
  expect(stderr).not.toContain('hunter2');
});

test('what a sandbox chose cannot steer the terminal or fake a line', () => {
  expect(eventLine({ host: 'a\x1b[2J\n\x9b\u202e', port: 80 })).toBe(
    String.raw`host="a\u001b[2J\n\u{9b}\u{202e}" port=80`,
  );
});

import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { limits } from '../../../spec/limits.ts';
import { Modes } from '../../machine/host/terminals/modes.ts';
import { loadScreen } from '../../machine/host/terminals/screen/load.ts';
import { Keyboard } from './keyboard.ts';
import { Lines } from './lines.ts';

const bytesOf = (text) => [...Buffer.from(text)].map((byte) => Buffer.of(byte));

async function screenOf(size = { columns: 20, rows: 5 }) {
  const answers = [];
  const screen = new (await loadScreen())(size, (answer) => answers.push(answer));
  const print = (...chunks) =>
    Promise.all(chunks.map((chunk) => new Promise((done) => screen.write(Buffer.from(chunk), done))));
  const view = () => {
    const reader = screen.view().getReader();
    return async () => Buffer.from((await reader.read()).value ?? []).toString();
  };
  return { screen, answers, print, view };
}

test('queries are answered once and in order, however they are cut, and never reach a viewer', async () => {
  const { screen, answers, print, view } = await screenOf();
  screen.colours = { foreground: '#102030', background: '#fffefd' };
  const queries = '\x1b[H\x1b[6n\x1b]11;?\x07\x1b[>5u\x1b[?u\x1b[<u\x1b]4;196;?\x1b\\\x1b[c';
  const expected = [
    '\x1b[1;1R',
    '\x1b]11;rgb:ffff/fefe/fdfd\x1b\\',
    '\x1b[?5u',
    '\x1b]4;196;rgb:ffff/0000/0000\x1b\\',
    '\x1b[?1;2c',
  ];
  await print(queries);
  expect(answers.splice(0)).toEqual(expected);
  const read = view();
  await read();
  await print(...bytesOf(`${queries}\x1b]52;c;?\x07é`));
  expect(answers).toEqual(expected);
  expect(await read()).toBe('\x1b[H\x1b[>5u\x1b[<ué');
});

test('a viewer that falls behind holds nothing up, and gets the screen anew', async () => {
  const { print, view } = await screenOf();
  const read = view();
  await print('\x1b[?2004h');
  await read();
  await print(`\x1b[?2004l${'\r'.repeat(limits.replayBytes)}`, 'last');
  const next = await read();
  expect(next.length).toBeLessThan(200);
  expect(next).toContain('\x1b[?2004l');
  expect(next).toContain('last');
});

test('a count in the billions does not hold the host up', async () => {
  const { print, view } = await screenOf();
  await print(...[...'ILMSTZb'].map((final) => `x\x1b[2000000000${final}`), 'after');
  expect(await view()()).toContain('after');
});

test('a narrower screen is drawn without what lay past its edge', async () => {
  const { screen, print, view } = await screenOf();
  await print('\x1b[?1049h\x1b[H0123456789abcdef\r\nnext');
  await screen.resize({ columns: 10, rows: 5 });
  expect(await view()()).toMatch(/0123456789(.\[\d+C)?\r\nnext/);
});

test('modes are set again and undone, with each screen’s own keyboard', () => {
  const modes = new Modes();
  modes.follow('\x1b[>1u\x1b[?1049h\x1b[>7u\x1b[?1002;2004h\x1b[?1000l\x1b[>4;2m\x1b[1m\x1b[?25l\x1b[?25h');
  expect(modes.redo('|screen|')).toBe('\x1b[>1u|screen|\x1b[>7u\x1b[?2004h\x1b[>4;2m');
  expect(modes.undo()).toContain('\x1b[?2004l\x1b[>4m\x1b[<1u\x1b[?1049l\x1b[<1u');
});

async function typed(...chunks) {
  const keys = new PassThrough({ objectMode: true });
  const keyboard = new Keyboard(keys);
  for (const chunk of chunks) keys.write(Buffer.from(chunk));
  keys.end();
  return { keyboard, passed: Buffer.concat(await Array.fromAsync(keyboard.keys())).toString() };
}

test.each(['\x1c', '\x1b[92;5u', '\x1b[92;69:1u', '\x1b[1105::92;5u', '\x1b[27;5;92~'])('%j detaches', async (key) => {
  expect((await typed(...bytesOf(`é${key}late`))).passed).toBe('é');
});

test('other keys and pasted text pass, and the terminal’s replies do not', async () => {
  const keys = '\x1b[92u\x1b[92;5:3u\x1b[92;7u\x1b[200~\x1c\x1b[201~\x1b[A';
  const { keyboard, passed } = await typed(
    '\x1b]10;rgb:0/80/ffff\x07\x1b]11;rgb:1212/3434/5656\x1b\\\x1b[?62;4c',
    keys,
  );
  expect(passed).toBe(keys);
  expect(keyboard.colours).toEqual({ foreground: '#0080ff', background: '#123456' });
});

test.each([
  ['a\r\n\r\nb\tc', 'a\n\nb\tc\n'],
  ['10%\r100%\r\n', '100%\n'],
  ['one\r\ntwo\r\n\x1b[2A\x1b[Juno\x1b[1Cé\r\n', 'uno é\n'],
  ['\x1b[?1049h\x1b[1;1Htop\x1b[1;6Hright\x1b[9;3Hbelow', 'top  right\n  below\n'],
  ['\x1b]0;title\x07\x1b[31mred\x1b[0m\x07\u009b\x1b[6n', 'red\n'],
])('%j reads as %j', (output, text) => {
  const lines = new Lines(false);
  expect(
    bytesOf(output)
      .map((byte) => lines.add(byte))
      .join('') + lines.end(),
  ).toBe(text);
});

test('a follower gets a prompt at once, then its rest, and a rewritten line anew', () => {
  const lines = new Lines(false);
  const follow = (text) => lines.add(Buffer.from(text)) + lines.flush(true);
  expect(['Go on? ', '', 'yes\r\n10%', '\r99%\r\n'].map(follow)).toEqual(['Go on? ', '', 'yes\n10%', '\n99%\n']);
});

test('colours stay where they are asked for, and end with each line', () => {
  const lines = new Lines(true);
  expect(lines.add(Buffer.from('a\x1b[31mb\r\nc\x1b[m')) + lines.end()).toBe('a\x1b[31mb\x1b[0m\n\x1b[31mc\x1b[0m\n');
});

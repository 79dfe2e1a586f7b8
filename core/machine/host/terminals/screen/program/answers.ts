import type { Terminal } from '@xterm/headless';
import type { TerminalColours } from '../../../../../support/generated/types.ts';

const basicColours =
  '000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff';

/** xterm's 256 colours. */
function paletteColour(index: number): string {
  const cube = [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6).map((level) => level && 55 + level * 40);
  const levels = index < 232 ? cube : cube.map(() => 8 + (index - 232) * 10);
  return `#${basicColours.split(' ')[index] ?? Buffer.from(levels).toString('hex')}`;
}

interface Facts {
  colours(): TerminalColours;
  keyboardFlags(): number;
}

/** Answers in the order of the questions, also those that xterm.js leaves to a browser. */
export function answerQueries(terminal: Terminal, facts: Facts, answer: (text: string) => void): void {
  const { parser } = terminal;
  const reply = (text: string): boolean => {
    answer(text);
    return true;
  };
  const report = (name: string, colour: string): boolean =>
    reply(`\x1b]${name};${colour.replace(/#(..)(..)(..)/, 'rgb:$1$1/$2$2/$3$3')}\x1b\\`);

  terminal.onData(answer);
  parser.registerCsiHandler({ prefix: '?', final: 'u' }, () => reply(`\x1b[?${facts.keyboardFlags()}u`));
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => reply('\x1bP>|Sandbay\x1b\\'));
  // The text, the background and the cursor. One sequence can go on to ask for the next.
  for (const first of [10, 11, 12]) {
    parser.registerOscHandler(first, (data) => {
      const { foreground, background } = facts.colours();
      for (const [at, value] of data.split(';', 13 - first).entries()) {
        if (value === '?') report(`${first + at}`, first + at === 11 ? background : foreground);
      }
      return true;
    });
  }
  parser.registerOscHandler(4, (data) => {
    for (const [, index] of data.matchAll(/(?<!\d)(\d{1,3});\?/g)) {
      if (Number(index) < 256) report(`4;${index}`, paletteColour(Number(index)));
    }
    return true;
  });
}

import { joinLines, splitLines } from './text-file.ts';

/** A line that stays keeps its ending. Another takes that of the line in its place, or else `usual`. A CRLF stays. */
export function withEndings(replacement: string, replaced: string, usual: string): string {
  const [old, lines] = [splitLines(replaced), splitLines(replacement)];
  const endings = Map.groupBy(old.slice(0, -1).reverse(), ({ text }) => text);
  return joinLines(
    lines.map(({ text, ending }, index) => ({
      text,
      ending: ending === '\n' ? (endings.get(text)?.pop()?.ending ?? (old[index]?.ending || usual)) : ending,
    })),
  );
}

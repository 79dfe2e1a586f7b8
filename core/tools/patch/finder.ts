import { type Line, toBytes } from '../files/text-file.ts';
import type { Hunk } from './parse.ts';

type View = (bytes: string) => string;

const asItIs: View = (bytes) => bytes;
// `trim` would also take 0xA0, which here is half of a character.
const withoutTrailing: View = (bytes) => bytes.replace(/(?<![ \t])[ \t]+$/, '');
const bare: View = (bytes) => withoutTrailing(bytes).replace(/^[ \t]+/, '');

/** Finds the lines of a patch in a file, without a pass over the whole file for each change. */
export class Finder {
  readonly #lines: readonly Line[];
  readonly #sought: readonly string[];
  readonly #indexes = new Map<View, Map<string, number[]>>();

  constructor(lines: readonly Line[], hunks: readonly Hunk[]) {
    this.#lines = lines;
    this.#sought = hunks.flatMap((hunk) => [...hunk.anchors, ...hunk.lines.map(({ text }) => text)]).map(toBytes);
  }

  get end(): number {
    return this.#lines.length;
  }

  /** The first line in a range that is the anchor, or else the first that holds it. */
  anchor(anchor: string, from: number, to: number = this.end): number | undefined {
    const wanted = toBytes(anchor);
    const whole = this.#places(bare, wanted).find((at) => at >= from && at < to);
    if (whole !== undefined) return whole;
    for (let at = from; at < to; at += 1) if (this.#lines[at]?.text.includes(wanted)) return at;
    return undefined;
  }

  /** Where the lines occur. Spaces at the ends of lines, which models drop, count only if there is an exact match. */
  all(old: readonly string[], from: number): number[] {
    const exact = this.#search(asItIs, old, from);
    return exact.length > 0 ? exact : this.#search(withoutTrailing, old, from);
  }

  #search(view: View, old: readonly string[], from: number): number[] {
    const wanted = old.map((text) => view(toBytes(text)));
    const rarest = wanted
      .map((text, offset) => ({ offset, places: this.#places(view, text) }))
      .reduce((best, next) => (next.places.length < best.places.length ? next : best));
    const fits = (start: number): boolean =>
      wanted.every((text, offset) => {
        const line = this.#lines[start + offset];
        return line !== undefined && view(line.text) === text;
      });
    return rarest.places.map((at) => at - rarest.offset).filter((start) => start >= from && fits(start));
  }

  #places(view: View, text: string): readonly number[] {
    let index = this.#indexes.get(view);
    if (index === undefined) {
      index = new Map(this.#sought.map((sought) => [view(sought), []]));
      for (const [at, line] of this.#lines.entries()) index.get(view(line.text))?.push(at);
      this.#indexes.set(view, index);
    }
    return index.get(text) ?? [];
  }
}

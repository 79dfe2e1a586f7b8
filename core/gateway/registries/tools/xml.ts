import type { XmlElement } from '@rgrove/parse-xml';
import { type Format, listOf, type Table, tableOf } from './documents.ts';

const escaped = (text: string): string => text.replace(/[&<>]/g, (each) => `&#${each.charCodeAt(0)};`);

function elementsOf(table: Table, indent: string): string {
  const element = (name: string, value: unknown): string => {
    const content =
      typeof value === 'object' ? `\n${elementsOf(tableOf(value), `${indent}  `)}${indent}` : escaped(String(value));
    return `${indent}<${name}>${content}</${name}>\n`;
  };
  return Object.entries(table)
    .flatMap(([name, values]) => listOf(values).map((value) => element(name, value)))
    .join('');
}

/** XML as Maven uses it: an element holds text or other elements, and a repeated one is a list. */
export const xmlIn = (root: string): Format => ({
  async parse(text) {
    const library = await import('@rgrove/parse-xml');
    const contentOf = ({ children, text }: XmlElement): unknown => {
      const elements = children.filter((child) => child instanceof library.XmlElement);
      if (elements.length === 0) return text.trim();
      const groups = [...Map.groupBy(elements, ({ name }) => name)];
      return Object.fromEntries(
        groups.map(([name, all]) => [name, all.length > 1 ? all.map(contentOf) : all.map(contentOf)[0]]),
      );
    };
    // Maven also knows the entities of HTML.
    const { root: top } = library.parseXml(text.trim(), { ignoreUndefinedEntities: true });
    if (top?.name !== root) throw new Error(`It has no <${root}>.`);
    return contentOf(top);
  },
  stringify: async (table) => elementsOf({ [root]: table }, ''),
});

import { type ParseError, parse } from 'jsonc-parser';
import { type Format, isTable, type Table, toml } from '../../gateway/registries/tools/documents.ts';

const json: Format = {
  async parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length > 0) throw new SyntaxError('It is not JSON.');
    return value ?? {};
  },
  stringify: async (table) => `${JSON.stringify(table, null, 2)}\n`,
};

const formatOf = (path: string): Format => (path.endsWith('.toml') ? toml : json);

export const isSettingsFile = (path: string): boolean => /\.(jsonc?|toml)$/.test(path);

/** Gives nothing for a file that is damaged. */
export async function parseSettings(path: string, bytes: Uint8Array): Promise<Table | undefined> {
  const value = await formatOf(path)
    .parse(new TextDecoder().decode(bytes))
    .catch(() => undefined);
  return isTable(value) ? value : undefined;
}

export const printSettings = (path: string, table: Table): Promise<string> => formatOf(path).stringify(table);

/** Tables are joined at every depth. Otherwise the later value holds. */
export const overlay = (under: Table, over: Table): Table =>
  Object.fromEntries([
    ...Object.entries(under),
    ...Object.entries(over).map(([name, value]) => {
      const before = under[name];
      return [name, isTable(before) && isTable(value) ? overlay(before, value) : value];
    }),
  ]);

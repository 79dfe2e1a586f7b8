import { readText, type Survey } from '../survey.ts';

/** Part of a settings file, whose shape nothing has checked. */
export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const tableOf = (value: unknown): Table => (isTable(value) ? value : {});
export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());
export const wordsOf = (text: string | undefined): string[] => text?.match(/\S+/g) ?? [];

/** Leaves out what is missing or empty. */
export const compact = (table: Table): Table =>
  Object.fromEntries(
    Object.entries(table).filter(
      ([, value]) => value !== undefined && !(typeof value === 'object' && Object.keys(value ?? {}).length === 0),
    ),
  );

/** The plain values of the known keys. Nothing else of a file is carried over, so no other secret is. */
export const pick = (value: unknown, keys: readonly string[]): Table =>
  Object.fromEntries(
    Object.entries(tableOf(value)).filter(([key, each]) => keys.includes(key) && typeof each !== 'object'),
  );

export const mapTable = (value: unknown, change: (each: unknown, key: string) => unknown): Table =>
  compact(Object.fromEntries(Object.entries(tableOf(value)).map(([key, each]) => [key, change(each, key)])));

/** Libraries are loaded only where there is a file for them. */
export interface Format {
  parse(text: string): Promise<unknown>;
  stringify(table: Table): Promise<string>;
}

export const toml: Format = {
  parse: async (text) => (await import('smol-toml')).parse(text),
  stringify: async (table) => (await import('smol-toml')).stringify(table),
};

/** Gives nothing where there is no such file. `target` is the file that the tool reads in the sandbox. */
export async function readDocument(
  survey: Survey,
  format: Format,
  path: string,
  target: string,
): Promise<Table | undefined> {
  const text = readText(path);
  if (text === undefined) return undefined;
  try {
    return tableOf(await format.parse(text));
  } catch {
    survey.damaged(path, target);
    return {};
  }
}

export async function writeDocument(survey: Survey, format: Format, target: string, table: Table): Promise<void> {
  const kept = compact(table);
  if (Object.keys(kept).length > 0) survey.write(target, await format.stringify(kept));
}

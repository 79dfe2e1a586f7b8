import { isDeepStrictEqual } from 'node:util';

/** A JSON object. */
export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** What tells an item of a list from the others. One volume can be mounted twice, so a path comes first. */
const keyOf = (item: unknown): unknown => (isFields(item) ? (item.mountPath ?? item.name ?? item) : item);

const isSameItem = (one: unknown, other: unknown): boolean => isDeepStrictEqual(keyOf(one), keyOf(other));

function mergeLists(base: readonly unknown[], added: readonly unknown[]): unknown[] {
  const known = base.map((item) => added.filter((other) => isSameItem(item, other)).reduce(mergeValues, item));
  return [...known, ...added.filter((other) => !base.some((item) => isSameItem(item, other)))];
}

function mergeValues(base: unknown, added: unknown): unknown {
  if (added === undefined) return base;
  if (Array.isArray(base) && Array.isArray(added)) return mergeLists(base, added);
  return isFields(base) && isFields(added) ? merge(base, added) : (added ?? undefined);
}

/** Objects are merged, lists are added to, and `null` removes a field. */
export function merge(base: Fields, added: Fields): Fields {
  const merged = new Map(Object.entries(base));
  for (const [name, value] of Object.entries(added)) {
    // The words of a command line are no set.
    const before = name === 'command' && value !== undefined ? undefined : merged.get(name);
    merged.set(name, mergeValues(before, value));
  }
  return Object.fromEntries([...merged].filter(([, value]) => value !== undefined));
}

/** The path of the first part of `needed` that `whole` has lost. A field that is `undefined` must be absent or false. */
export function firstLoss(
  needed: unknown,
  whole: unknown,
  path: readonly string[] = [],
): readonly string[] | undefined {
  if (isFields(needed)) {
    if (!isFields(whole)) return path;
    const losses = Object.entries(needed).map(([name, value]) => firstLoss(value, whole[name], [...path, name]));
    return losses.find(Boolean);
  }
  if (Array.isArray(needed) && needed.every(isFields)) {
    if (!Array.isArray(whole)) return path;
    const found = (item: Fields): unknown => whole.find((other) => isSameItem(item, other));
    return needed.map((item) => firstLoss(item, found(item), [...path, String(keyOf(item))])).find(Boolean);
  }
  return isDeepStrictEqual(needed ?? false, whole ?? false) ? undefined : path;
}

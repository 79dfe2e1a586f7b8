export interface Entry {
  /** Relative to the root. */
  readonly path: string;
  /** `d`, `f` or `l`, as for `find`. */
  readonly type: string;
}

/** Reads what list.sh and tracked.sh print. */
export function parseListing(printed: string): Entry[] {
  let type = '';
  return printed.split('\0').flatMap((item) => {
    if (item.length > 1) return { path: item.replace(/^\.\/+/, ''), type };
    type = item;
    return [];
  });
}

export const prefixOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

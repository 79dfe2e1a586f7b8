/** The listings of one store's kinds, as one that is sorted by id. Each kind lists what has an unreadable record. */
export function mergeListings<Summary extends { readonly id: string }>(
  listings: readonly (readonly Summary[])[],
): Summary[] {
  const byId = new Map(listings.flat().map((summary) => [summary.id, summary]));
  return [...byId.values()].sort((one, other) => (one.id < other.id ? -1 : 1));
}

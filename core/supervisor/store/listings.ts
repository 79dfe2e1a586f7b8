import type { SandboxSummary } from '../../support/generated/types.ts';

/** The listings of one store's kinds, as one that is sorted by id. Each kind lists a sandbox whose record is unreadable. */
export function mergeListings<Summary extends SandboxSummary>(listings: readonly (readonly Summary[])[]): Summary[] {
  const byId = new Map(listings.flat().map((summary) => [summary.id, summary]));
  return [...byId.values()].sort((one, other) => (one.id < other.id ? -1 : 1));
}

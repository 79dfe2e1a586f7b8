import type { Labels, SandboxSummary } from '../support/generated/types.ts';

/** Those that have every one of the labels. */
export function labelled<Summary extends SandboxSummary>(summaries: Summary[], labels: Labels = {}): Summary[] {
  const wanted = Object.entries(labels);
  return summaries.filter((summary) => wanted.every(([key, value]) => summary.labels?.[key] === value));
}

/** Exit codes by which a script names its failure. Any other but 0 is a failed step. */
export const exits = {
  lost: 80,
  occupied: 81,
  outside: 82,
  isDirectory: 83,
  lacking: 84,
  busy: 85,
  noCheckpoint: 86,
  updating: 87,
  overtaken: 88,
  noContent: 89,
} as const;

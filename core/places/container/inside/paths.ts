// The scripts in this folder name these too.

export const root = '/sandbay/workspace';

export const logsOf = (token: string): string => `/sandbay/logs/${token}`;

/** In memory: a stop clears it, and no snapshot has it. */
export const runtime = '/dev/shm/sandbay';

/** The bundles of certificate authorities. */
export const trust = `${runtime}/network`;

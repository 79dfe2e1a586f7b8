import type { Driver } from '../../support/seam/driver.ts';

/** What keeps the sandboxes of one machine, for one call of a provider. */
export type MachineDriver = Required<Pick<Driver, 'create' | 'find' | 'inspect' | 'list' | 'clearLeftovers'>>;

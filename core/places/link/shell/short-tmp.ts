import { runtimeOf } from '../../../machine/shell/runtime.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';

/** A path to the sandbox's `tmp` that leaves room for a socket's name. It goes with the host's socket, at a stop. */
export const shortTmp = (uid: string, { token }: StoredSandbox): string => `${runtimeOf(uid)}/${token}/tmp`;

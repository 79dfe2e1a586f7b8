import { runtimeOf } from '../../../machine/shell/runtime.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';

/** A path to the sandbox's `tmp` that leaves room for a socket's name. It goes with the host's socket, at a stop. */
export const shortTmp = (uid: string, { token }: StoredSandbox): string => `${runtimeOf(uid)}/${token}/tmp`;

/** Defines `link_tmp <directory> <token>`, which makes that path in `$runtime`. Callers may race for it. */
export const linkTmp = `link_tmp() {
  [ -h "$runtime/$2/tmp" ] || { mkdir -p "$runtime/$2" && ln -s "$1/tmp" "$runtime/$2/"; } || [ -h "$runtime/$2/tmp" ]
}`;

import { attempt } from '../../support/errors/result.ts';
import { guardSavedPatches } from '../../support/generated/guards.ts';
import type { SavedPatches } from '../../support/generated/types.ts';
import { guard } from '../../support/validation/guard.ts';

const load = () => import('./operations.ts');

/** The patches that Sandbay saved on this machine before it removed their sandboxes. */
export const savedPatches = (): SavedPatches =>
  guardSavedPatches(guard, {
    list: (input) => attempt(async () => (await load()).list(input?.id)),
    read: (input) => attempt(async () => (await load()).read(input)),
    remove: ({ name }) => attempt(async () => (await load()).remove(name)),
  });

import * as sandbay from '../../core/kit.ts';
import { type SavedPatches, toSavedPatches } from './shim.generated.ts';

/** The patches that Sandbay saved on this machine before it removed their sandboxes. */
export const savedPatches = (): SavedPatches => toSavedPatches(sandbay.savedPatches());

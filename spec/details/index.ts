import type { Details } from '../schema.ts';
import { commandDetails } from './commands.ts';
import { copyDetails } from './copies.ts';
import { providerDetails } from './providers.ts';
import { workspaceDetails } from './workspaces.ts';

export const details: Details = { ...providerDetails, ...copyDetails, ...workspaceDetails, ...commandDetails };

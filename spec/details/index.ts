import type { Details } from '../schema.ts';
import { commandDetails } from './commands.ts';
import { copyDetails } from './copies.ts';
import { providerDetails } from './providers.ts';
import { remoteDetails } from './remote.ts';
import { toolDetails } from './tools.ts';
import { workspaceDetails } from './workspaces.ts';

export const details: Details = {
  ...providerDetails,
  ...remoteDetails,
  ...copyDetails,
  ...workspaceDetails,
  ...commandDetails,
  ...toolDetails,
};

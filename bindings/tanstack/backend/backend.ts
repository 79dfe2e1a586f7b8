import { Jobs, type Sandbox } from '../../../core/kit.ts';
import { backendShim } from '../shim.generated.ts';
import type { WorkspaceBackend } from './contract.ts';

/** Lets TanStack's coding tools work in a sandbox. The sandbox stays yours to close or destroy. */
export const toWorkspaceBackend = (sandbox: Sandbox): WorkspaceBackend => backendShim(sandbox, new Jobs(sandbox));

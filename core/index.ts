export type { ErrorCode } from '../spec/errors.ts';
export { SandboxError } from './errors/sandbox-error.ts';
export type * from './generated/public-types.ts';
export { local } from './providers/local/local.ts';
export { hostRepository } from './workspace/sources/host-repository.ts';
export { createWorkspace } from './workspace/workspace.ts';

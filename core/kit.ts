// All that a framework's binding may import: the public names, and the little else that it needs.
export { hasPortRules } from './gateway/host-groups.ts';
export * from './index.ts';
export { quote } from './machine/shell/quote.ts';
export type { Shell, ShellProcess } from './machine/shell/shell.ts';
export { type Access, type ForeignMachine, foreignProvider } from './places/foreign/provider.ts';
export { ensureOrCreate } from './sandbox/ensure.ts';
export { Jobs } from './sandbox/jobs/jobs.ts';
export { requireSuccess } from './sandbox/template.ts';
export { overtimeMs } from './support/async/overtime.ts';
export { unlessFired } from './support/async/signals.ts';
export { takingTurns } from './support/async/turns.ts';
export { ignore, messageOf, toSandboxError } from './support/errors/convert.ts';
export { attempt, type Fallible, toPromise, unlessAborted, whenMissing } from './support/errors/result.ts';
export type { ErrorDetails } from './support/errors/sandbox-error.ts';
export { warn } from './support/errors/warn.ts';
export type * as types from './support/generated/types.ts';
export { hiddenField } from './support/hidden-field.ts';
export { isWithin } from './support/paths.ts';
export { safeName } from './support/safe-name.ts';
export { decodeText } from './support/streams/decode.ts';
export { invalidInput } from './support/validation/explain.ts';
export { type Check, passes } from './support/validation/is.ts';
export * from './tools/for-frameworks.ts';
export * as toolDefinitions from './tools/generated/definitions.ts';
export { clone } from './workspace/git/clone.ts';
export { noteStart, projectPatch } from './workspace/git/project-patch.ts';
export { type GitCall, runGit } from './workspace/git/run.ts';
export { writeUntracked } from './workspace/git/untracked.ts';
export { keep } from './workspace/saved/keep.ts';
export { exposePorts } from './workspace/view/expose-port.ts';
export { sharedView } from './workspace/view/view.ts';

// What few programs need is loaded when it is asked for.
export const loadAfterAbort = () => import('./sandbox/after-abort.ts');
export const loadBorrowed = () => import('./places/foreign/borrowed.ts');
export const loadCopyProject = () => import('./workspace/git/copy-project.ts');
export const loadTextShell = () => import('./places/foreign/text-shell.ts');
export const loadUrlPort = () => import('./places/foreign/url-port.ts');

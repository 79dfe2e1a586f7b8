// All that the command may import. It is apart from the frameworks' kit, which knows nothing of runs.

export { limits } from '../spec/limits.ts';
export { groupNames } from './gateway/host-groups.ts';
export * from './index.ts';
export { commandLine } from './machine/shell/quote.ts';
export { agentAgain } from './runs/agents/again.ts';
export { presets } from './runs/agents/presets.ts';
export { checkAsked, type Mode, programFor } from './runs/agents/program.ts';
export { stillStanding } from './runs/agents/standing.ts';
export { allow } from './runs/allow.ts';
export type { Applied, Conflict } from './runs/apply/outcome.ts';
export { attemptLogs } from './runs/attempts/logs.ts';
export type { Attempt } from './runs/attempts/types.ts';
export { type Blocked, whileWatching } from './runs/blocked.ts';
export { workingDirectory } from './runs/checkouts.ts';
export { Company } from './runs/company.ts';
export { diff } from './runs/diff.ts';
export {
  coderCheck,
  containerCheck,
  copiesCheck,
  diagnose,
  isolationCheck,
  kubernetesCheck,
  layersCheck,
  sshCheck,
  storeCheck,
} from './runs/doctor/checks.ts';
export type { Check } from './runs/doctor/findings.ts';
export { notStartedCodes, runInForeground } from './runs/foreground.ts';
export { forkKept } from './runs/fork.ts';
export { createForPlan, type SetupObserver } from './runs/fresh.ts';
export { longerId } from './runs/ids.ts';
export { lastWill, type Wish } from './runs/last-will.ts';
export { listSandboxes, measureSandboxes } from './runs/listing.ts';
export { patchFile } from './runs/patch-file.ts';
export { type Entry, entriesOf, lastOf, merge, type PlanKey } from './runs/plan/entries.ts';
export { locateProject, type Project, projectFileName } from './runs/plan/project.ts';
export { type ProjectFile, readProjectFile } from './runs/plan/project-file.ts';
export { type Plan, type ProgramPlan, settle, settleProgram } from './runs/plan/settle.ts';
export { type Grant, review } from './runs/plan/trust.ts';
export { readImage, readTimeout, unitMs } from './runs/plan/values.ts';
export { type WallOptions, wallsHere, wallsThere } from './runs/plan/walls.ts';
export { heldElsewhere, holdRemembered } from './runs/ports/hold.ts';
export { type IdKind, idsOf, withId } from './runs/prefixes.ts';
export { removeAnyway, removeUnlessOnlyCopy } from './runs/remove.ts';
export { resupply } from './runs/resupply.ts';
export { runForPatch } from './runs/run-for-patch.ts';
export { newSite, type Program, requireIdle, type Site, startProgram } from './runs/start.ts';
export { attachToProgram } from './runs/start-attach.ts';
export { readLog } from './runs/start-log.ts';
export { type StartPlace, startPlace } from './runs/start-place.ts';
export { waitWithPorts } from './runs/start-wait.ts';
export { startWatcher, type Watcher } from './runs/start-watcher.ts';
export { isRunning, nothingStarted, programOf, programsOf, waitForProgram } from './runs/started.ts';
export { diffStat, type FileStat } from './runs/stat.ts';
export { thisMachine } from './runs/this-machine.ts';
export { Attachment } from './sandbox/terminal/attachment.ts';
export { interactiveShell, runInteractively, type Screen } from './sandbox/terminal/interactive.ts';
export { messageOf, toSandboxError } from './support/errors/convert.ts';
export { attempt, type Fallible } from './support/errors/result.ts';
export { filesAreLost } from './support/errors/sandbox-error.ts';
export { slowCopyCode } from './support/errors/slow-copy.ts';
export {
  escapeControls,
  escapeJson,
  escapeMessage,
  escapeOutput,
  escapeText,
  splitBegunCode,
} from './support/escape-controls.ts';
export { events } from './support/events/channel.ts';
export { planFlags } from './support/generated/plan.ts';
export { CappedOutput } from './support/streams/capped-output.ts';
export { writeChunk } from './support/streams/node.ts';
export { isRemoteUrl } from './workspace/git/remote.ts';
export { extrasOf, type Findings, mustKeep, strandedLines } from './workspace/saved/findings.ts';
export { noteChange } from './workspace/size.ts';

// What only one subcommand needs is loaded when it is asked for.
export const loadApply = () => import('./runs/apply/apply.ts');
export const loadAttempts = () => import('./runs/attempts/attempts.ts');
export const loadInit = () => import('./runs/init/init.ts');
export const loadKubectl = () => import('./places/kubernetes/cluster/kubectl.ts');
export const loadSync = () => import('./runs/sync.ts');
export const loadVisit = () => import('./runs/visit.ts');
